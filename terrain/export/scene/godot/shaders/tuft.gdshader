shader_type spatial;

#include "res://shaders/albedo.gdshaderinc"
#include "res://shaders/land.gdshaderinc"
#include "res://shaders/leaves.gdshaderinc"

uniform float across = 30.0;
uniform float size = 1.0;
uniform float rarity = 0.0; // above 0, they grow only in drifts

varying vec3 shade;

void vertex() {
	// The tufts fill one square evenly. It repeats, and each shows in its repeat nearest the eye.
	vec2 place = fract(float(INSTANCE_ID) * vec2(0.7548777, 0.5698403)) * across;
	place += (vec2(lot(place * 91.0), lot(place.yx * 57.0)) - vec2(0.5)) * across * 0.01;
	float own = lot(place * 37.0);
	place += round((eye.xz - place) / across) * across;

	vec4 weights = textureLod(weights_a, on_picture(place, textureSize(tint, 0)), 0.0);
	float growth = smoothstep(0.0, 0.25, weights.r + 0.3 * weights.g - 0.3 - 0.4 * own);
	growth *= 1.0 - smoothstep(0.3, 0.5, distance(place, eye.xz) / across);
	growth *= place == clamp(place, corner, corner + sides) ? size : 0.0;
	growth *= step(rarity, patches(place * 0.12));
	float lush = patches(place * 0.35);
	vec3 tuft = VERTEX * growth * vec3(1.0, 0.45 + 0.75 * lush + 0.3 * own, 1.0);
	float turn = own * 40.0;
	tuft.xz = vec2(tuft.x * cos(turn) - tuft.z * sin(turn), tuft.x * sin(turn) + tuft.z * cos(turn));
	tuft.x += tuft.y * 0.14 * sin(TIME * 1.8 + place.x * 0.5 + place.y * 0.3);
	VERTEX = tuft + vec3(place.x, height_at(place + tuft.xz), place.y);
	NORMAL = normal_at(place);
	shade = COLOR.rgb * tint_at(place) * mix(vec3(1.3, 1.15, 1.0), vec3(0.85, 0.97, 0.95), lush);
	shade *= 0.75 + 0.5 * fract(own * 13.0);
}

void fragment() {
	vec4 colour = texture(picture, UV);
	if (coverage(colour.a, dFdx(UV), dFdy(UV)) < cutoff + 0.1) {
		discard;
	}
	ALBEDO = as_albedo(pow(colour.rgb, vec3(2.2)) * shade, OUTPUT_IS_SRGB);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
