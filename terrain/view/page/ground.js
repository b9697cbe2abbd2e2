// GLSL for a chunk's ground, and for the grass that is strewn on it near the eye.

import { DAYLIGHT, SHARED } from "./daylight.js";

export const CHUNK = `
uniform sampler2D uShape, uSurface, uTint;
uniform sampler2DArray uWeights;
uniform vec4 uChunk; // its north-west corner from the eye, then its width and depth
uniform vec2 uMorph;
uniform vec4 uQuarters;
uniform float uCells;

vec2 inChunk(vec2 place) { return (place - uChunk.xy) / uChunk.zw; }
vec2 onSamples(vec2 share) { return (share * uCells + .5) / (uCells + 1.); }
bool isDrawn(vec2 share) { return uQuarters[int(share.x >= .5) + 2 * int(share.y >= .5)] > 0.; }

// The height, and the parent's, on the mesh's own triangles.
vec2 heightsAt(vec2 share) {
  vec2 at = clamp(share, 0., .99999) * uCells, part = fract(at);
  ivec2 cell = ivec2(at);
  vec2 east = texelFetch(uShape, cell + ivec2(1, 0), 0).xy;
  vec2 south = texelFetch(uShape, cell + ivec2(0, 1), 0).xy;
  if (part.x + part.y <= 1.)
    return texelFetch(uShape, cell, 0).xy * (1. - part.x - part.y) + east * part.x + south * part.y;
  vec2 far = texelFetch(uShape, cell + 1, 0).xy;
  return far * (part.x + part.y - 1.) + east * (1. - part.y) + south * (1. - part.x);
}
`;

const GROUND_VERTEX = `${SHARED}${CHUNK}
const float SKIRT = 3.; // cells
out vec3 vPlace;
void main() {
  // Each point comes a second time, lowered, for the skirts that close any crack between chunks.
  int side = int(uCells) + 1, point = gl_VertexID % (side * side);
  ivec2 at = ivec2(point % side, point / side);
  vec2 heights = texelFetch(uShape, at, 0).xy;
  vPlace.xz = uChunk.xy + vec2(at) / uCells * uChunk.zw;
  vPlace.y = mix(heights.x, heights.y, morphAt(vec3(vPlace.x, 0, vPlace.z), uMorph)) - uHome.y;
  float drop = point == gl_VertexID ? 0. : SKIRT * uChunk.z / uCells + abs(heights.x - heights.y);
  gl_Position = uLens * vec4(vPlace - vec3(0, drop, 0), 1);
}`;

export const GROUND_SHADOW = [GROUND_VERTEX, "void main() {}"];

export const GROUND = [
  GROUND_VERTEX,
  `${DAYLIGHT}${CHUNK}
  const int GRASS = 0, FOREST = 1, ROCK = 5;
  const float DETAIL_METRES = 420.; // beyond it, all but rock is its mean colour
  const float CRAGS_CHANGE = 900.; // metres at which a cliff's pattern gives way to a larger one
  const vec3 CANOPY = vec3(.36, .44, .5); // of the grass's colour
  uniform sampler2DArray uAlbedo, uNormals;
  uniform float uRepeats[8]; // to a metre
  uniform vec3 uMeans[8], uWaterColours[3];
  in vec3 vPlace;

  // Patches of ground each read the texture at another offset, which hides its repeat. The colour
  // comes with the height, and bump is a tilt along u and v, and the roughness.
  vec4 texel(int material, vec2 uv, vec2 across, vec2 down, float patchy, out vec3 bump) {
    vec2 one = sin(vec2(3, 7) * floor(patchy)), other = sin(vec2(3, 7) * (floor(patchy) + 1.));
    vec4 first = textureGrad(uAlbedo, vec3(uv + one, material), across, down);
    vec4 second = textureGrad(uAlbedo, vec3(uv + other, material), across, down);
    float share = smoothstep(.35, .65, fract(patchy) + .3 * (second.a - first.a));
    vec4 normal = textureGrad(uNormals, vec3(uv + (share < .5 ? one : other), material), across, down);
    bump = vec3(normal.x * 2. - 1., 1. - normal.y * 2., normal.a);
    return mix(first, second, share);
  }

  int bits(bvec4 set) { return int(dot(vec4(set), vec4(1, 2, 4, 8))); }

  void main() {
    vec3 at = vPlace + uHome, dx = dFdx(vPlace), dy = dFdy(vPlace);
    float far = length(vPlace), detail = smoothstep(DETAIL_METRES, .4 * DETAIL_METRES, far);
    vec4 fine = mottle(vPlace.xz, 1.), middling = mottle(vPlace.xz, 4.), broad = mottle(vPlace.xz, 32.);
    vec2 uv = onSamples(inChunk(vPlace.xz));
    vec4 surface = texture(uSurface, uv), tint = texture(uTint, uv);
    vec4 weights[2] = vec4[](texture(uWeights, vec3(uv, 0)), texture(uWeights, vec3(uv, 1)));
    vec3 slope = normalize(vec3(-surface.x, 1, -surface.y)), sides = pow(abs(slope) + 1e-4, vec3(6));
    sides = max(sides / dot(sides, vec3(1)) - .12, 0.);
    sides /= dot(sides, vec3(1));
    vec4 ragged = .8 + .4 * mix(broad, fine, detail);

    // Only the textures that show are read, by one loop. Its jobs are bits: eight materials from
    // above, then rock along each axis, then the same rock much larger, for a cliff's crags.
    int jobs = bits(greaterThan(weights[0], vec4(.06))) | bits(greaterThan(weights[1], vec4(.06))) << 4;
    int axes = (jobs >> ROCK & 1) * bits(greaterThan(vec4(sides, 0), vec4(0)));
    jobs = (detail > 0. ? jobs & ~(1 << ROCK) | axes << 8 : 0) | axes << 11;
    vec4 near = vec4(0), nearTilt = vec4(0), rock = vec4(0), rockTilt = vec4(0);
    vec4 crags = vec4(0), cragTilt = vec4(0);
    for (; jobs != 0; jobs &= jobs - 1) {
      int job = int(log2(float(jobs & -jobs)) + .5);
      int material = job < 8 ? job : ROCK, axis = job < 8 ? 1 : (job - 8) % 3;
      vec3 u = axis == 0 ? vec3(0, 0, 1) : vec3(1, 0, 0), v = axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0);
      float repeats = uRepeats[material], patchy = job < 8 ? 6. * middling.r : 4. * broad.g;
      if (job > 10) repeats = floor(repeats * PERIOD / (far < CRAGS_CHANGE ? 8. : 40.)) / PERIOD;
      mat2x3 plane = mat2x3(u, v) * repeats;
      vec3 bump;
      vec4 found = texel(material, at * plane, dx * plane, dy * plane, job > 10 ? 0. : patchy, bump);
      vec4 tilt = vec4(u * bump.x + v * bump.y, bump.z);
      // Where materials meet, the one whose texture stands higher shows.
      float weight = (job < 4 ? weights[0] : weights[1])[job & 3] * ragged[job & 3] * (.35 + found.a);
      vec3 into = vec3(job < 8, job >= 8 && job < 11, job > 10);
      into *= job < 8 ? weight * weight * weight : sides[axis];
      near += into.x * vec4(found.rgb, 1), nearTilt += into.x * tilt;
      rock += into.y * found, rockTilt += into.y * tilt;
      crags += into.z * found, cragTilt += into.z * tilt;
    }
    vec4 plain = vec4(0);
    for (int material = 0; material < 8; material++) {
      float weight = .85 * weights[material / 4][material % 4] * ragged[material % 4];
      if (material != ROCK) plain += weight * weight * weight * vec4(uMeans[material], 1);
    }
    vec4 meanRock = vec4(uMeans[ROCK], .5);
    float craggy = smoothstep(0., 250., abs(far - CRAGS_CHANGE)) * (1. - .5 * detail);
    rock = mix(meanRock, rock, detail) * mix(vec4(1), crags / meanRock, craggy);
    float bare = pow(weights[1].y * ragged.y * (.35 + rock.a), 3.) * float(axes != 0);
    vec4 sum = mix(plain, near, detail) + bare * vec4(rock.rgb, 1);
    vec3 tilt = detail * nearTilt.xyz + bare * (detail * rockTilt.xyz + craggy * cragTilt.xyz);
    vec3 albedo = sum.rgb / sum.a * tint.rgb * (255. / 128.);
    albedo *= .86 + .16 * broad.b + .12 * mix(.5, middling.g, detail);
    vec3 normal = normalize(slope + tilt / sum.a);
    float gloss = detail * (near.a - nearTilt.w) / sum.a;

    // A wood's floor is in the shade of its leaves, and from afar only they are seen.
    float wood = smoothstep(.05, .55, weights[0][FOREST]), leafy = wood * smoothstep(250., 1400., far);
    vec4 crowns = mottle(vPlace.xz, 16.);
    albedo = mix(albedo, uMeans[GRASS] * CANOPY * (.6 + .5 * crowns.r + .3 * broad.r), leafy);
    normal = normalize(normal + leafy * .9 * vec3(crowns.g - .5, 0, crowns.b - .5));
    // Water too thin or too far for its own mesh.
    albedo = mix(albedo, uWaterColours[2] * .7, tint.a * smoothstep(150., 600., far));

    float sun = max(dot(normal, uSun), 0.);
    if (sun > 0.) sun *= sunshine(vPlace, slope);
    float open = (1. - .15 * wood) * clamp(1. - 2. * surface.w, .6, 1.1);
    float glint = pow(max(dot(normal, normalize(uSun - vPlace / far)), 0.), 12. + 60. * gloss);
    vec3 light = albedo * (sunlight() * sun + skylight(normal) * open);
    light += sunlight() * sun * glint * gloss * gloss * .2;
    colour = vec4(developed(hazed(light, vPlace)), 1);
  }`,
];

/** Needs FOLIAGE's fragment shader. Each instance is one cell of a grid that is fixed to the chunk. */
export const GRASS_VERTEX = `${SHARED}${CHUNK}
layout(location = 0) in vec3 aPlace;
layout(location = 2) in vec2 aUv;
layout(location = 3) in vec3 aColour;
uniform vec4 uGrid; // the first column and row, the columns drawn, and the cells along the chunk
uniform vec3 uTufts; // how far they reach, their size, and 1 if they are flowers
out vec3 vPlace, vNormal, vColour;
out vec2 vUv;
out float vFoliage;
void main() {
  int columns = int(uGrid.z);
  vec2 cell = uGrid.xy + vec2(gl_InstanceID % columns, gl_InstanceID / columns);
  vec4 lot = texelFetch(uNoise, ivec2(cell + uGrid.w) & 255, 0);
  vec2 share = (cell + lot.xy) / uGrid.w, uv = onSamples(share), root = uChunk.xy + share * uChunk.zw;
  gl_Position = vec4(2, 2, 2, 1);
  float nearness = smoothstep(uTufts.x, .55 * uTufts.x, length(vec3(root, uAltitude)));
  if (nearness <= 0. || !isDrawn(share)) return;
  vec4 weights = texture(uWeights, vec3(uv, 0)), tint = texture(uTint, uv);
  vec4 clumps = mottle(root, 2.), drifts = mottle(root, 8.);
  float lush = smoothstep(.15, .8, weights.x + .12 * weights.y) * (1. - tint.a);
  if (uTufts.z > 0.) lush *= smoothstep(.5, .8, drifts.g) * weights.x;
  if (lot.z >= lush) return;
  vec2 heights = heightsAt(share), slope = texture(uSurface, uv).xy;
  float turn = 6.283 * lot.w, tall = .3 + .45 * clumps.r * drifts.r + .25 * fract(lot.w * 37.);
  vec3 offset = aPlace * uTufts.y * vec3(1, (tall + .3 * uTufts.z) * nearness, 1);
  offset.xz = mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * offset.xz;
  offset.xz += offset.y * .22 * sin(uTime * 1.9 + 9. * drifts.b + lot.x);
  offset.y += dot(slope, offset.xz);
  vPlace = vec3(root.x, 0, root.y);
  vPlace.y = mix(heights.x, heights.y, morphAt(vPlace, uMorph)) - uHome.y;
  vPlace += offset;
  vNormal = vec3(-slope.x, 1, -slope.y);
  vColour = aColour * tint.rgb * (255. / 128.) * (.7 + .3 * clumps.g + .25 * lot.x);
  vColour *= vec3(.9 + .35 * drifts.a, 1, 1) * mix(1., .6 + 1.3 * aPlace.y, nearness); // darker at the root
  vUv = aUv;
  vFoliage = 0.;
  gl_Position = uLens * vec4(vPlace, 1);
}`;
