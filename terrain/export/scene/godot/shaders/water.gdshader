shader_type spatial;
render_mode cull_disabled, depth_draw_always;

#include "res://shaders/albedo.gdshaderinc"
#include "res://shaders/land.gdshaderinc"

uniform sampler2D wide_heights : filter_linear, repeat_disable;
uniform float wide_unit = 1.0;
uniform sampler2D ripples : filter_linear_mipmap_anisotropic, repeat_enable; // tilt, then foam
uniform bool is_sea = false;
uniform vec3 shallow;
uniform vec3 deep;

varying vec3 spot;

void vertex() {
	spot = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	NORMAL = vec3(0.0, 1.0, 0.0);
}

float sea_depth(vec2 place) {
	vec2 wide = (place - corner + sides) / (3.0 * sides);
	vec2 outward = abs(wide - vec2(0.5));
	float edge = max(outward.x, outward.y);
	float beyond = -textureLod(wide_heights, wide, 0.0).r * wide_unit;
	return mix(edge < 0.1667 ? -height_at(place) : beyond, 60.0, smoothstep(0.4, 0.5, edge));
}

void fragment() {
	// A river's vertices hold its flow in UV, and its depth in UV2.
	float depth = max(is_sea ? sea_depth(spot.xz) : UV2.x, 0.0);
	vec2 flow = is_sea ? vec2(0.25, 0.1) : UV + vec2(0.04);
	float beat = fract(TIME * 0.4);
	vec3 early = texture(ripples, (spot.xz - flow * beat * 2.5) / 5.0).rgb;
	vec3 late = texture(ripples, (spot.xz - flow * fract(beat + 0.5) * 2.5) / 5.0 + vec2(0.37)).rgb;
	vec3 small = mix(early, late, abs(2.0 * beat - 1.0));
	vec3 large = texture(ripples, spot.zx / 31.0 + vec2(TIME * 0.012)).rgb;
	vec2 swell = texture(ripples, spot.xz / 190.0 - vec2(TIME * 0.003)).rg;
	vec2 tilt = (small.rg - vec2(0.5)) * (0.25 + 0.25 * length(flow));
	tilt += (large.gr + swell - vec2(1.0)) * (is_sea ? 0.35 : 0.06);
	vec3 normal = normalize(vec3(tilt.x, 1.0, tilt.y));

	float wave = 0.5 + 0.5 * sin(depth * 9.0 + TIME * 1.1 + patches(spot.xz * 0.08) * 7.0);
	float surf = max(wave * wave * (1.0 - smoothstep(0.1, 1.1, depth)), 1.0 - depth * 9.0);
	float churn = is_sea ? surf * 0.62 : smoothstep(1.0, 2.6, length(flow)) * 0.42;
	float foam = smoothstep(0.0, 0.3, churn + small.b * 0.8 + large.b * 0.2 - 0.85);
	foam *= smoothstep(0.0, 0.1, churn);

	float glancing = pow(1.0 - abs(normalize(eye - spot).y), 4.0);
	float murk = 1.0 - exp(-depth * (is_sea ? 0.7 : 1.3) * (1.0 + 2.0 * glancing));
	vec3 colour = mix(shallow, deep, 1.0 - exp(-depth * 0.22));
	ALBEDO = as_albedo(mix(colour * 0.6, vec3(0.7), foam), OUTPUT_IS_SRGB);
	ALPHA = max(mix(murk, 1.0, 0.15 + 0.4 * glancing), foam) * smoothstep(0.0, 0.04, depth);
	ROUGHNESS = 0.12 + 0.6 * foam;
	SPECULAR = 0.3;
	NORMAL = (VIEW_MATRIX * vec4(normal, 0.0)).xyz;
}
