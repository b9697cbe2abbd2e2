shader_type spatial;

#include "res://shaders/albedo.gdshaderinc"
#include "res://shaders/land.gdshaderinc"

uniform sampler2DArray albedo_maps : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray normal_maps : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray roughness_maps : filter_linear_mipmap, repeat_enable;
uniform sampler2DArray height_maps : filter_linear_mipmap, repeat_enable;
uniform float grass_metres = 3.0;
uniform float forest_metres = 3.0;
uniform float dirt_metres = 3.0;
uniform float sand_metres = 3.0;
uniform float gravel_metres = 3.0;
uniform float rock_metres = 3.0;
uniform float snow_metres = 3.0;
uniform float road_metres = 3.0;
uniform vec3 canopy; // the colour of a wood from afar
uniform bool is_hollow = false; // the surroundings' middle ninth sinks under the map

const float SHARPNESS = 0.45; // under 1, as a walker sees the ground at a glancing angle

varying vec3 spot;

void vertex() {
	vec2 start = MODEL_MATRIX[3].xz;
	vec2 place = min(start + VERTEX.xz * cell_sides(), corner + sides);
	float height = height_at(place) + VERTEX.y * cell_sides().x;
	vec2 from_middle = abs((place - corner) / sides - vec2(0.5));
	if (is_hollow && max(from_middle.x, from_middle.y) < 0.1666) {
		height -= 0.1 * sides.x;
	}
	spot = vec3(place.x, height, place.y);
	VERTEX = vec3(place.x - start.x, height, place.y - start.y);
	NORMAL = normal_at(place);
}

// The faces 0 to 7 are the materials seen from above. 8 and 9 are rock, from the east and south.
void fragment() {
	vec3 spot_dx = dFdx(spot);
	vec3 spot_dy = dFdy(spot);
	vec3 normal = normal_at(spot.xz);
	float away = distance(spot, eye);
	vec2 fray = vec2(patches(spot.xz * 1.1), patches(spot.zx * 1.1 + vec2(31.0))) - vec2(0.5);
	vec2 on_cover = on_picture(spot.xz + fray * 0.6, textureSize(tint, 0));
	vec4 a = textureLod(weights_a, on_cover, 0.0);
	vec4 b = textureLod(weights_b, on_cover, 0.0);
	vec3 rock = normal * normal * vec3(1.0, 0.6, 1.0);
	rock *= b.g / max(rock.x, max(rock.y, rock.z));
	float broad = patches(spot.xz * 0.13);
	float slabs = rock_metres * (away * (1.0 + broad) > 130.0 ? 5.0 : 1.0); // larger from afar
	float weights[10] = {a.r, a.g, a.b, a.a, b.r, rock.y, b.b, b.a, rock.x, rock.z};
	float metres[10] = {
		grass_metres, forest_metres, dirt_metres, sand_metres, gravel_metres,
		slabs, snow_metres, road_metres, slabs, slabs
	};

	vec4 colour = vec4(0.0); // and the sum of the strengths
	vec4 bump = vec4(0.0); // and the roughness
	for (int laid = 0; laid < 4; laid++) { // the strongest faces
		int face = 0;
		for (int each = 1; each < 10; each++) {
			face = weights[each] > weights[face] ? each : face;
		}
		float weight = weights[face] - 0.05;
		if (weight <= 0.0) {
			break;
		}
		weights[face] = 0.0;
		vec3 right = face == 8 ? vec3(0.0, 0.0, -1.0) : vec3(1.0, 0.0, 0.0);
		vec3 down = face < 8 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
		float layer = face < 8 ? float(face) : 5.0;
		vec2 uv = vec2(dot(spot, right), dot(spot, down)) / metres[face];
		vec2 dx = vec2(dot(spot_dx, right), dot(spot_dx, down)) * (SHARPNESS / metres[face]);
		vec2 dy = vec2(dot(spot_dy, right), dot(spot_dy, down)) * (SHARPNESS / metres[face]);

		// Shifted copies of the pictures take turns in patches, which hides the repeat.
		float turn = patches(uv * 0.45) * 6.0;
		vec3 one = vec3(uv + sin(vec2(3.0, 7.0) * floor(turn)), layer);
		vec3 other = vec3(uv + sin(vec2(3.0, 7.0) * (floor(turn) + 1.0)), layer);
		float low = textureGrad(height_maps, one, dx, dy).r;
		float high = textureGrad(height_maps, other, dx, dy).r;
		bool is_first = fract(turn) + 0.6 * (high - low) < 0.5;
		vec3 chosen = is_first ? one : other;

		// Where materials meet, what stands highest wins.
		float strength = pow(weight * (0.4 + (is_first ? low : high)), 3.0);
		vec2 tilt = textureGrad(normal_maps, chosen, dx, dy).rg * 2.0 - vec2(1.0);
		float roughness = textureGrad(roughness_maps, chosen, dx, dy).r;
		colour += vec4(pow(textureGrad(albedo_maps, chosen, dx, dy).rgb, vec3(2.2)), 1.0) * strength;
		bump += vec4(right * tilt.x - down * tilt.y, roughness) * strength;
	}

	float total = max(colour.a, 1e-12);
	vec3 albedo = colour.rgb / total * (0.86 + 0.16 * patches(spot.xz * 0.6) + 0.12 * broad);
	vec3 crowns = canopy * (0.55 + 0.9 * broad);
	albedo = mix(albedo, crowns, min(a.g * 1.5, 1.0) * smoothstep(90.0, 300.0, away));
	ALBEDO = as_albedo(albedo * tint_at(spot.xz), OUTPUT_IS_SRGB);
	ROUGHNESS = bump.a / total;
	SPECULAR = 0.1;
	NORMAL = (VIEW_MATRIX * vec4(normalize(normal + bump.xyz / total), 0.0)).xyz;
}
