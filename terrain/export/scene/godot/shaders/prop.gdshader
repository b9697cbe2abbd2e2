shader_type spatial;

#include "res://shaders/albedo.gdshaderinc"
#include "res://shaders/leaves.gdshaderinc"

uniform vec3 eye;
uniform bool is_far = false;
uniform float full_within = 100.0;
uniform float sway = 0.0;

varying vec3 shade;

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	float own = fract(foot.x * 0.731 + foot.z * 0.377);
	float gust = sin(TIME * 1.3 + own * 6.0 + VERTEX.x) + 0.5 * sin(TIME * 2.9 + VERTEX.z * 2.0);
	VERTEX.x += sway * gust * 0.006 * max(VERTEX.y, 0.0);
	shade = COLOR.rgb * mix(vec3(0.82, 0.88, 0.95), vec3(1.2, 1.1, 0.95), mix(0.5, own, sway));
	if ((distance(foot, eye) > full_within) != is_far) {
		VERTEX = vec3(0.0);
	}
}

void fragment() {
	vec4 colour = texture(picture, UV);
	if (coverage(colour.a, dFdx(UV), dFdy(UV)) < cutoff) {
		discard;
	}
	ALBEDO = as_albedo(pow(colour.rgb, vec3(2.2)) * shade, OUTPUT_IS_SRGB);
	BACKLIGHT = vec3(0.26, 0.32, 0.12) * sway;
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
