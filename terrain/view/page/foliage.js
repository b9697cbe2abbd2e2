// GLSL for props: meshes near the eye, and farther off a picture of each tree that faces it.

import { DAYLIGHT, SHARED } from "./daylight.js";
import { CHUNK, GRASS_VERTEX } from "./ground.js";

export const PORTRAITS = 8; // along each side of their sheet
export const PORTRAIT_HEIGHT = 7 / 8; // of its cell; any more shows the next trunk's foot in the sky

const INSTANCE = `
layout(location = 4) in vec4 iPlace; // and the model
layout(location = 5) in vec4 iRotation;
layout(location = 6) in vec3 iScale;
out vec3 vPlace, vNormal, vColour;
out vec2 vUv;
out float vFoliage;

// No two trees are quite the same green.
vec3 hue() {
  float lot = fract(iRotation.y * 91.7), other = fract(iRotation.w * 57.3);
  return (.8 + .4 * other) * vec3(.88 + .24 * lot, 1, 1.1 - .2 * lot);
}
`;

const MESH_VERTEX = `${SHARED}${INSTANCE}
layout(location = 0) in vec3 aPlace;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec2 aUv;
layout(location = 3) in vec3 aColour;
uniform float uFoliage;
vec3 turned(vec3 v) { return v + 2. * cross(iRotation.xyz, cross(iRotation.xyz, v) + iRotation.w * v); }
void main() {
  vPlace = turned(aPlace * iScale);
  float sway = sin(uTime * 1.1 + 40. * iRotation.y) + .4 * sin(uTime * 2.7 + aPlace.x + aPlace.z);
  vPlace.xz += uFoliage * .006 * vPlace.y * sway;
  vPlace += iPlace.xyz;
  vNormal = turned(aNormal / iScale);
  vColour = aColour * mix(vec3(1), hue(), uFoliage);
  vUv = aUv;
  vFoliage = uFoliage;
  gl_Position = uLens * vec4(vPlace, 1);
}`;

const BILLBOARD_VERTEX = `${SHARED}${CHUNK}${INSTANCE}
uniform vec3 uRight, uUp, uAhead;
uniform vec4 uFrames[${PORTRAITS ** 2}]; // each model's half width, foot, top, and its mesh's range
uniform vec2 uBulk; // a thinned wood has fewer, larger trees
uniform float uSpacing, uMeshes;
void main() {
  int model = int(iPlace.w);
  vec4 frame = uFrames[model];
  vec2 share = iPlace.xz / (uSpacing * uCells), heights = heightsAt(share);
  vec3 foot = vec3(uChunk.xy + share * uChunk.zw, iPlace.y - uHome.y).xzy;
  gl_Position = vec4(2, 2, 2, 1);
  if (length(foot) < frame.w * uMeshes) return;
  foot.y += (heights.y - heights.x) * morphAt(foot, uMorph);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 side = corner * 2. - 1.;
  float radius = frame.x * iScale.x * uBulk.x, stature = iScale.y * uBulk.y;
  // Seen from above, a tree is as long as it is wide.
  float reach = mix(radius, (frame.z - frame.y) / 2. * stature, uUp.y);
  vPlace = foot + vec3(0, (frame.y + frame.z) / 2. * stature, 0);
  vPlace += uRight * side.x * radius + uUp * side.y * reach;
  gl_Position = uLens * vec4(vPlace, 1);
  vPlace += uSun * radius * .8; // clear of its own shadow
  if (iRotation.y > .7) corner.x = 1. - corner.x;
  corner.y *= ${PORTRAIT_HEIGHT};
  vUv = (vec2(model % ${PORTRAITS}, model / ${PORTRAITS}) + corner) / ${PORTRAITS}.;
  vNormal = uRight * side.x * .9 + vec3(0, .35 + .55 * side.y, 0) - uAhead * .55;
  vColour = hue() * (.62 + .14 * side.y); // its leaves shade one another
  vFoliage = 1.;
}`;

const PICTURED = `
uniform sampler2D uPicture;
uniform float uCutoff;
in vec3 vPlace, vNormal, vColour;
in vec2 vUv;
in float vFoliage;
`;

const LIT = `${DAYLIGHT}${PICTURED}
void main() {
  vec4 found = texture(uPicture, vUv);
  // The edge of a leaf is one pixel soft, which the samples of a pixel turn into coverage.
  float cover = uCutoff > 0. ? (found.a - uCutoff) / max(fwidth(found.a), 1e-3) + .5 : 1.;
  if (cover <= 0.) discard;
#ifdef BILLBOARD
  found.rgb /= found.a;
#endif
  vec3 albedo = found.rgb * vColour, normal = normalize(vNormal);
  float leaf = vFoliage * smoothstep(1., 1.25, albedo.g / max(albedo.r, albedo.b));
  float facing = dot(normal, uSun), sun = mix(max(facing, 0.), clamp(.42 + .58 * facing, .1, 1.), leaf);
  float shine = sunshine(vPlace, normal * (1. - leaf) + uSun * leaf * 2.);
  // Light comes through leaves, and is yellower for it.
  float through = leaf * (.09 + .45 * shine * pow(max(dot(normalize(vPlace), uSun), 0.), 3.));
  vec3 light = sunlight() * (sun * shine + through * vec3(1, 1.1, .4)) + skylight(normal);
  colour = vec4(developed(hazed(albedo * light, vPlace)), min(cover, 1.));
}`;

const CUT_OUT = `${PICTURED}
void main() { if (texture(uPicture, vUv).a < uCutoff) discard; }`;

const UNLIT = `${PICTURED}
out vec4 colour;
void main() {
  vec4 found = texture(uPicture, vUv);
  if (found.a < uCutoff) discard;
  colour = vec4(found.rgb * vColour * (.85 + .2 * normalize(vNormal).y), 1);
}`;

export const MESH = [MESH_VERTEX, LIT];
export const MESH_SHADOW = [MESH_VERTEX, CUT_OUT];
export const PORTRAIT = [MESH_VERTEX, UNLIT];
export const BILLBOARD = [BILLBOARD_VERTEX, `#define BILLBOARD\n${LIT}`];
export const BILLBOARD_SHADOW = [BILLBOARD_VERTEX, CUT_OUT];
export const GRASS = [GRASS_VERTEX, LIT];
