uniform sampler2D picture : filter_linear_mipmap, repeat_enable;
uniform float cutoff = 0.4;

// Leaves would thin away in the smaller mipmaps, so alpha grows with the pixels that are merged.
float coverage(float alpha, vec2 dx, vec2 dy) {
	float merged = min(length(dx), length(dy)) * float(textureSize(picture, 0).x);
	return alpha * (1.0 + 0.13 * max(log2(merged) - 1.5, 0.0));
}
