// The Compatibility renderer takes ALBEDO as sRGB, and the others as linear.
vec3 as_albedo(vec3 linear, bool is_srgb) {
	return is_srgb ? pow(max(linear, vec3(0.0)), vec3(1.0 / 2.2)) : linear;
}
