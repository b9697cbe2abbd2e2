// GLSL that all of Walk shares: the sky, sunlight and its shadows, haze, and the last step to sRGB.
// Places are in metres from the eye. Patterns repeat after PERIOD, and `uHome` is the eye's place
// within that, so they are as steady far from home as at it.

export const PERIOD = 8192;

export const SHARED = `
const float PERIOD = ${PERIOD}.;
uniform mat4 uLens;
uniform vec3 uHome, uSun;
uniform float uTime, uAltitude;
uniform sampler2D uNoise;

// Four smooth noises from 0 to 1, with a cell of 1 and a period of 256.
vec4 noise(vec2 at) {
  vec2 cell = floor(at), within = at - cell;
  return texture(uNoise, (cell + within * within * (3. - 2. * within) + .5) / 256.);
}
// The same on the ground, with cells of a power of two metres up to 32.
vec4 mottle(vec2 at, float metres) { return noise((at + uHome.xz) / metres); }

// How far a chunk has taken its parent's shape.
float morphAt(vec3 place, vec2 range) {
  return smoothstep(range.x, range.y, length(vec3(place.xz, uAltitude)));
}
`;

export const DAYLIGHT = `${SHARED}
uniform sampler2DArrayShadow uShadows;
uniform mat4 uShadowLenses[3];
uniform vec3 uShadowTexels;
uniform vec2 uSight; // where the ground ends, and 1 if open sea goes on from there
out vec4 colour;

const vec3 ZENITH = vec3(.075, .22, .62), HORIZON = vec3(.56, .72, .92);
const vec3 SKYLIGHT = vec3(.32, .41, .56), BOUNCE = vec3(.22, .2, .13);
const float HAZE_METRES = 21000., HAZE_HEIGHT = 2600.;

vec3 sunlight() { return mix(vec3(2.3, 1.15, .55), vec3(2., 1.7, 1.36), smoothstep(0., .55, uSun.y)); }

vec3 clearSky(vec3 way) {
  float sunward = max(dot(way, uSun), 0.);
  vec3 sky = mix(ZENITH, HORIZON, exp(-4.2 * max(way.y, 0.)));
  return sky + sunlight() * (.06 * pow(sunward, 5.) + .12 * pow(sunward, 90.));
}

float cloudiness(vec2 at) {
  const mat2 TURN = mat2(1.6, 1.25, -1.25, 1.6);
  float sum = 0., weight = .52;
  for (int octave = 0; octave < 5; octave++, weight *= .47, at = TURN * at + 7.)
    sum += weight * noise(at).r;
  return sum;
}

vec3 sky(vec3 way) {
  vec3 clear = clearSky(way);
  if (way.y <= 0.) return clear;
  vec2 at = way.xz / (way.y + .13) * 1.5 + uTime * vec2(.006, .002) + 31.;
  float thickness = cloudiness(at), cover = smoothstep(.53, .66, thickness);
  if (cover <= 0.) return clear;
  float lit = clamp(.72 + 3.2 * (thickness - cloudiness(at + .16 * uSun.xz - .12 * way.xz)), 0., 1.);
  lit *= 1. - .55 * smoothstep(.62, .85, thickness);
  vec3 cloud = mix(vec3(.5, .57, .7), .55 + .55 * sunlight(), lit);
  return mix(clear, cloud, cover * smoothstep(.01, .16, way.y));
}

// 1 in the sun and 0 in shadow, from the finest map that reaches the place.
float sunshine(vec3 place, vec3 normal) {
  vec4 at = vec4(0, 0, -1, 0);
  float share = 0., reach = .97 - .12 * fract(dot(gl_FragCoord.xy, vec2(.7549, .5698)));
  for (int map = 2; map >= 0; map--) {
    vec3 lifted = place + (normal * 1.6 + uSun * 1.2) * uShadowTexels[map];
    vec3 seen = (uShadowLenses[map] * vec4(lifted, 1)).xyz;
    float edge = max(max(abs(seen.x), abs(seen.y)), abs(seen.z));
    if (map == 2) share = smoothstep(.85, .7, edge);
    if (edge < reach) at = vec4(seen.xy * .5 + .5, map, seen.z * .5 + .5);
  }
  vec4 blur = vec4(vec2(.9, .35) / float(textureSize(uShadows, 0).x), 0, 0);
  float sum = 0.;
  for (int tap = 0; tap < 4; tap++, blur.xy = vec2(-blur.y, blur.x)) sum += texture(uShadows, at + blur);
  return mix(1., sum / 4., share);
}

vec3 skylight(vec3 normal) { return mix(BOUNCE, SKYLIGHT, normal.y * .5 + .5); }

vec3 hazed(vec3 light, vec3 place) {
  float far = length(place), middle = max(uHome.y + place.y / 2., 0.);
  vec3 depth = far / HAZE_METRES * exp(-middle / HAZE_HEIGHT) * vec3(.62, .8, 1.15);
  float beyond = smoothstep(.6 * uSight.x, uSight.x, length(place.xz)) * (1. - uSight.y);
  return mix(clearSky(place / far), light, exp(-depth) * (1. - beyond));
}

// A curve that is nearly straight in the shadows, rolls off in the sun, and can be undone.
vec3 developed(vec3 light) { return pow(1. - exp(-1.45 * light), vec3(.5)); }
vec3 undeveloped(vec3 shown) { return -log(1. - min(shown * shown, .995)) / 1.45; }
`;

export const SKY = [
  `uniform vec3 uRight, uUp, uAhead;
  uniform vec2 uSpread;
  out vec3 vWay;
  void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4. - 1.;
    vWay = uAhead + uRight * corner.x * uSpread.x + uUp * corner.y * uSpread.y;
    gl_Position = vec4(corner, 1, 1);
  }`,
  `${DAYLIGHT}
  in vec3 vWay;
  void main() {
    vec3 way = normalize(vWay);
    vec3 disc = 9. * sunlight() * smoothstep(.99975, .99992, dot(way, uSun));
    colour = vec4(developed(sky(way) + disc) + (noise(gl_FragCoord.xy).r - .5) / 160., 1);
  }`,
];
