// The heights and the cover of one rectangle of land. Places are metres east and south.
uniform sampler2D heights : filter_linear, repeat_disable;
uniform sampler2D weights_a : filter_linear, repeat_disable; // grass, forest, dirt, sand
uniform sampler2D weights_b : filter_linear, repeat_disable; // gravel, rock, snow, road
uniform sampler2D tint : filter_linear, repeat_disable;
uniform vec2 corner;
uniform vec2 sides;
uniform float unit = 1.0;
uniform vec3 eye;

// A picture's first and last pixels lie on the land's edges.
vec2 on_picture(vec2 place, ivec2 pixels) {
	return ((place - corner) / sides * (vec2(pixels) - vec2(1.0)) + vec2(0.5)) / vec2(pixels);
}

float height_at(vec2 place) {
	return textureLod(heights, on_picture(place, textureSize(heights, 0)), 0.0).r * unit;
}

vec2 cell_sides() {
	return sides / (vec2(textureSize(heights, 0)) - vec2(1.0));
}

vec3 normal_at(vec2 place) {
	vec2 cell = cell_sides();
	float east = height_at(place + vec2(cell.x, 0.0)) - height_at(place - vec2(cell.x, 0.0));
	float south = height_at(place + vec2(0.0, cell.y)) - height_at(place - vec2(0.0, cell.y));
	return normalize(vec3(-east / cell.x, 2.0, -south / cell.y));
}

vec3 tint_at(vec2 place) {
	return textureLod(tint, on_picture(place, textureSize(tint, 0)), 0.0).rgb * 2.0;
}

float lot(vec2 place) {
	vec2 mixed = fract(place * vec2(0.1237, 0.3719));
	mixed += vec2(dot(mixed, mixed.yx + vec2(19.19)));
	return fract(mixed.x * mixed.y * 7.13);
}

float patches(vec2 place) {
	vec2 cell = floor(place);
	vec2 within = smoothstep(vec2(0.0), vec2(1.0), place - cell);
	float north = mix(lot(cell), lot(cell + vec2(1.0, 0.0)), within.x);
	return mix(north, mix(lot(cell + vec2(0.0, 1.0)), lot(cell + vec2(1.0)), within.x), within.y);
}
