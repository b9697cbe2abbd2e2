// The GLSL of the 3D view. It lights what the server sends, and adds nothing to the ground.

const SHARED = `#version 300 es
precision highp float;
uniform highp sampler2D ground;  // the surface, the bed's slopes east and south, and the bed
uniform sampler2D colours;       // alpha is the share under water
uniform sampler2D light;         // how much of the sun and of the sky a place sees
uniform vec2 size;
uniform ivec2 cells;
uniform float stretch, bottom, top;
uniform vec3 sun, eye;
uniform mat4 matrix;
const vec3 HAZE = vec3(0.36, 0.60, 0.80);

// A place runs from 0 to 1 across the block, between the centres of a texture's outer texels.
vec2 texel(vec2 place, ivec2 samples) { return (place * vec2(samples - 1) + 0.5) / vec2(samples); }
vec2 onGround(vec2 place) { return texel(place, textureSize(ground, 0)); }
vec3 inSpace(vec2 place, float height) { return vec3((place - 0.5) * size, height * stretch).xzy; }
float surfaceAt(vec2 place) { return textureLod(ground, onGround(place), 0.0).x; }
vec3 toLinear(vec3 colour) { return pow(colour, vec3(2.2)); }
vec4 toScreen(vec3 colour) {
  // Roll bright snow off towards white rather than clip it.
  vec3 over = max(colour - 0.75, 0.0);
  return vec4(pow(min(colour, 0.75) + over / (1.0 + 4.0 * over), vec3(1.0 / 2.2)), 1.0);
}
`;

const vertex = (body) => `${SHARED} out vec2 place; out vec3 point; ${body}`;
const fragment = (body) => `${SHARED} in vec2 place; in vec3 point; out vec4 result; ${body}`;

// Run once for each patch and sun: looks for the horizon towards the sun, and all round.
export const LIGHT = [
  vertex(`void main() {
    gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0.0, 1.0);
  }`),
  fragment(`
  float horizon(vec2 here, float height, vec2 way, float reach, float growth, float farthest) {
    float steepest = -9.0;
    for (; reach < farthest; reach *= growth) {
      vec2 there = here + way * reach / size;
      if (there != clamp(there, 0.0, 1.0)) break;
      steepest = max(steepest, (surfaceAt(there) - height) * stretch / reach);
    }
    return steepest;
  }
  void main() {
    vec2 here = (gl_FragCoord.xy - 0.5) / vec2(cells);
    float height = surfaceAt(here), cell = size.x / float(cells.x);
    float longestShadow = (top - height) * stretch * length(sun.xz) / sun.y;
    float rise = horizon(here, height, normalize(sun.xz), 1.5 * cell, 1.14, 1.4 * longestShadow);
    float sunlit = smoothstep(-0.07, 0.07, asin(sun.y) - atan(rise));
    float hidden = 0.0;
    for (float turn = 0.3; turn < 6.28; turn += 6.2832 / 6.0) {
      rise = max(horizon(here, height, vec2(cos(turn), sin(turn)), 2.0 * cell, 2.8, 0.1), 0.0);
      hidden += rise * inversesqrt(1.0 + rise * rise) / 6.0;
    }
    result = vec4(sunlit, 1.0 - hidden, 0.0, 1.0);
  }`),
];

export const TOP = [
  vertex(`void main() {
    place = vec2(gl_VertexID % (cells.x + 1), gl_VertexID / (cells.x + 1)) / vec2(cells);
    point = inSpace(place, surfaceAt(place));
    gl_Position = matrix * vec4(point, 1.0);
  }`),
  fragment(`
  const vec3 SUN = vec3(1.0, 0.93, 0.80), SKY = vec3(0.27, 0.33, 0.45);
  const float SHARPER = -0.6;  // than the mipmap that the GPU would choose

  // The water's normal. Waves too fine for the pixels die away rather than flicker.
  vec3 ripples(vec2 at) {
    vec2 tilt = vec2(0.0);
    float pixel = length(fwidth(at)), pitch = 330.0;
    for (float turn = 0.0; turn < 12.0; turn += 2.4, pitch *= 1.45) {
      vec2 way = vec2(cos(turn), sin(turn));
      float bend = 2.0 * sin(dot(at, way.yx * vec2(0.31, -0.31)) * pitch + turn) + 25.0 * tilt.x;
      tilt += way * 0.014 * sin(dot(at, way) * pitch + bend) * clamp(1.8 - pixel * pitch / 2.0, 0.0, 1.0);
    }
    return normalize(vec3(tilt.x, 1.0, tilt.y));
  }

  void main() {
    vec4 here = texture(ground, onGround(place), SHARPER);
    vec4 paint = texture(colours, onGround(place), SHARPER);
    vec2 seen = texture(light, texel(place, textureSize(light, 0))).xy;
    vec3 colour = toLinear(paint.rgb), toEye = normalize(eye - point);
    vec3 normal = normalize(vec3(-here.y * stretch, 1.0, -here.z * stretch));

    // Level ground is as bright under a low sun as under a high one, and so keeps its colour.
    float strength = 0.84 / max(sun.y, 0.35);
    float direct = max(dot(normal, sun), 0.0) * strength;
    float sky = seen.y * (0.55 + 0.45 * normal.y);
    // Light thrown back from the ground keeps the form of slopes that face away from the sun.
    float bounce = 0.3 * max(dot(normal.xz, -normalize(sun.xz)), 0.0) * seen.y;
    vec3 land = colour * (SUN * (direct * seen.x + bounce) + SKY * sky);

    float bed = mix(sun.y * strength, direct, 0.3) * mix(0.35, 1.0, seen.x);
    vec3 water = colour * (SUN * bed + SKY * seen.y) * 0.92;
    float grazing = pow(1.0 - max(toEye.y, 0.0), 5.0);
    float sheen = pow(max(dot(normalize(sun + toEye), ripples(point.xz)), 0.0), 70.0) * seen.x;
    water = mix(water, HAZE, 0.4 * grazing) + HAZE * sheen * 0.25;

    float beyond = dot(point.xz, -normalize(eye.xz + 1e-6)) + 0.3;
    result = toScreen(mix(mix(land, water, paint.a), HAZE, 0.035 * clamp(beyond, 0.0, 1.0)));
  }`),
];

// The four cut sides, each an instance of one strip.
export const SIDES = [
  vertex(`flat out vec2 facing;
  void main() {
    int axis = gl_InstanceID % 2;
    float along = min(float(gl_VertexID / 2) / float(cells[axis]), 1.0);
    float side = float(gl_InstanceID / 2);
    place = axis == 0 ? vec2(along, side) : vec2(side, along);
    facing = (axis == 0 ? vec2(0.0, 1.0) : vec2(1.0, 0.0)) * (2.0 * side - 1.0);
    point = inSpace(place, gl_VertexID % 2 == 0 ? surfaceAt(place) : bottom);
    gl_Position = matrix * vec4(point, 1.0);
  }`),
  fragment(`flat in vec2 facing;
  void main() {
    vec4 here = textureLod(ground, onGround(place), 0.0);
    vec3 paint = toLinear(textureLod(colours, onGround(place), 3.0).rgb);
    float under = here.w * stretch - point.y;

    float bedding = point.y - 0.45 * textureLod(ground, onGround(place), 4.0).w * stretch;
    float bands = sin(bedding * 520.0) * 0.5 + sin(bedding * 190.0 + 1.0) + sin(bedding * 83.0);
    vec3 rock = vec3(0.15, 0.108, 0.08) * (1.0 + 0.12 * bands);
    rock *= mix(0.5, 1.0, smoothstep(0.0, 0.005, under));
    rock *= mix(0.55, 1.0, smoothstep(0.0, 0.05, point.y - bottom * stretch));

    float sunk = max(here.x * stretch - point.y, 0.0);
    vec3 water = paint * mix(0.5, 1.15, exp(-sunk * 60.0)) + 0.25 * HAZE * exp(-sunk * 900.0);
    float edge = fwidth(under);
    float wet = here.x > here.w ? 1.0 - smoothstep(-edge, edge, under) : 0.0;
    float lit = 0.85 + dot(facing, 0.3 * normalize(sun.xz) + 0.25 * normalize(eye.xz + 1e-6));
    result = toScreen(mix(rock, water, wet) * lit);
  }`),
];

// The block's soft shadow on the table under it.
export const TABLE = [
  vertex(`void main() {
    place = 0.5 + (vec2(gl_VertexID % 2, gl_VertexID / 2) - 0.5) * (1.0 + 0.5 / size);
    point = inSpace(place, bottom);
    gl_Position = matrix * vec4(point, 1.0);
  }`),
  fragment(`void main() {
    float away = length(max(abs(point.xz) - size / 2.0, 0.0));
    float shade = 0.35 * exp(-away * 70.0) + 0.4 * pow(max(1.0 - away * 4.0, 0.0), 4.0);
    result = vec4(0.0, 0.0, 0.0, shade);
  }`),
];
