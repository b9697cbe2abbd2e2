// GLSL for the sea, lakes and rivers. It is drawn last, over a copy of the picture so far, in which
// it finds both its bed and what it reflects.

import { DAYLIGHT, SHARED } from "./daylight.js";
import { CHUNK } from "./ground.js";

export const RING_SIDES = 48;

const VERTEX = `${SHARED}${CHUNK}
layout(location = 0) in vec3 aPlace;
layout(location = 1) in vec3 aDepthAndFlow;
uniform float uSpacing;
uniform vec2 uSight;
out vec3 vPlace, vDepthAndFlow;
void main() {
#ifdef FRESH
  vec2 share = aPlace.xz / (uSpacing * uCells), at = uChunk.xy + share * uChunk.zw;
  vec2 heights = heightsAt(share);
  vPlace = vec3(at.x, aPlace.y - uHome.y, at.y);
  // A river keeps to its bed as that takes the parent's shape; a lake stays level.
  if (aDepthAndFlow.yz != vec2(0)) vPlace.y += (heights.y - heights.x) * morphAt(vPlace, uMorph);
  vDepthAndFlow = aDepthAndFlow;
#else
#ifdef OPEN_SEA
  // A ring from the last chunks to the horizon.
  float turn = radians(360. / ${RING_SIDES}.) * float(gl_VertexID / 2 % ${RING_SIDES});
  vec2 at = vec2(cos(turn), sin(turn)) * uSight.x * (gl_VertexID % 2 == 0 ? .95 : 40.);
#else
  vec2 at = uChunk.xy + vec2(gl_VertexID >> 1, gl_VertexID & 1) * uChunk.zw;
#endif
  vPlace = vec3(at.x, -uHome.y, at.y);
  vDepthAndFlow = vec3(0);
#endif
  gl_Position = uLens * vec4(vPlace, 1);
}`;

const FRAGMENT = `${DAYLIGHT}${CHUNK}
uniform sampler2D uBehind, uBehindDepth;
uniform vec3 uWaterColours[3];
uniform float uNear;
in vec3 vPlace, vDepthAndFlow;

// The slope of ripples of five sizes. Those finer than a pixel are left out.
vec2 ripples(vec2 at, float pixel) {
  vec2 sum = vec2(0), drift = vec2(.5, .3) * uTime;
  for (float metres = .125; metres < 40.; metres *= 4., drift = vec2(-drift.y, drift.x) * .6) {
    vec2 cell = (at + uHome.xz) / metres;
    vec2 both = noise(cell + drift).xy + noise(vec2(cell.x + cell.y, cell.y - cell.x) - drift).zw;
    sum += (both - 1.) * smoothstep(metres * 1.5, metres * .2, pixel) * (metres > 4. ? .5 : 1.);
  }
  return sum;
}

float metresBehind(vec2 uv) { return uNear / max(1. - texture(uBehindDepth, uv).r, 1e-9); }

// Follows the ray across the picture in growing steps, and then halves the step that hit.
vec3 mirrored(vec3 way) {
  vec3 open = sky(way);
  vec4 from = uLens * vec4(vPlace, 1), along = uLens * vec4(way, 0);
  float before = 0., reach = .15 + .01 * from.w;
  for (int stride = 0; stride < 26; stride++, before = reach, reach *= 1.45) {
    vec4 at = from + along * reach;
    vec2 uv = at.xy / at.w * .5 + .5;
    if (at.w < uNear || uv.y > 1. || uv.y < 0.) break;
    if (metresBehind(uv) > at.w) continue;
    for (int halving = 0; halving < 5; halving++) {
      float middle = (before + reach) / 2.;
      at = from + along * middle;
      if (metresBehind(at.xy / at.w * .5 + .5) > at.w) before = middle;
      else reach = middle;
    }
    at = from + along * reach;
    uv = at.xy / at.w * .5 + .5;
    if (metresBehind(uv) < .8 * from.w) break; // it is in front of the water
    return mix(open, undeveloped(texture(uBehind, uv).rgb), smoothstep(1., .92, uv.y));
  }
  return open;
}

void main() {
  float far = length(vPlace), pixel = sqrt(length(dFdx(vPlace)) * length(dFdy(vPlace)));
  vec2 share = inChunk(vPlace.xz), flow = vDepthAndFlow.yz;
  float shelving = 0.;
#if defined(OPEN_SEA)
  float depth = 1e3;
#elif defined(FRESH)
  float depth = vDepthAndFlow.x;
#else
  vec3 seabed = texture(uSurface, onSamples(share)).xyz;
  float depth = -seabed.z;
  shelving = length(seabed.xy);
  depth += 1e3 * uSight.y * smoothstep(.8 * uSight.x, .95 * uSight.x, length(vPlace.xz));
#endif
#ifndef OPEN_SEA
  if (!isDrawn(share)) discard;
#endif
  depth = max(depth, 0.);

#ifdef FRESH
  // Two copies drift downstream in turn, each fading out before it starts again.
  float phase = fract(uTime / 2.), speed = length(flow);
  vec2 one = vPlace.xz - flow * 2. * phase, other = vPlace.xz - flow * 2. * fract(phase + .5);
  float turn = abs(1. - 2. * phase);
  vec2 slope = mix(ripples(one, pixel), ripples(other, pixel), turn) * (.022 + .035 * speed);
  float froth = mix(mottle(one, .25).r * mottle(one, 1.).g, mottle(other, .25).r * mottle(other, 1.).g, turn);
  float foam = smoothstep(1.2, 2.5, speed) * smoothstep(.3, .6, froth) * .55;
  vec3 body = uWaterColours[2] * .42;
  float murk = .75;
#else
  vec2 slope = ripples(vPlace.xz, pixel) * mix(.04, .11, smoothstep(0., 2., depth));
  float lace = .5 * mottle(vPlace.xz, .125).r + .5 * mottle(vPlace.xz, .5).g;
  float surf = sin(11. * sqrt(depth) + 1.1 * uTime + 5. * mottle(vPlace.xz, 16.).r) * .5 + .5;
  float foam = smoothstep(.9, .1, depth) * pow(surf, 5.) + smoothstep(.07, .01, depth) * .75;
  foam *= smoothstep(.006, .025, shelving); // no wave breaks on a mudflat
  foam = smoothstep(.2, .75, foam * (.25 + 1.1 * lace)) * .85;
  vec3 body = mix(uWaterColours[0], uWaterColours[1], 1. - exp(-depth / 7.)) * .6;
  float murk = .42;
#endif
  vec3 way = vPlace / far, normal = normalize(vec3(slope.x, 1, slope.y));
  vec2 screen = gl_FragCoord.xy / vec2(textureSize(uBehind, 0));
  vec2 bent = screen + slope * min(depth, 1.) / (2. + far);
  if (metresBehind(bent) < 1. / gl_FragCoord.w) bent = screen;
  vec3 bed = undeveloped(texture(uBehind, bent).rgb);

  float sun = sunshine(vPlace, vec3(0, 1, 0));
  vec3 daylight = SKYLIGHT + sunlight() * uSun.y * (.3 + .7 * sun);
  vec3 clear = exp(-murk * depth * (1. + .8 * (1. + way.y)) * vec3(1.7, .85, .8));
  vec3 light = mix(hazed(body * daylight, vPlace), bed, clear);

  vec3 back = reflect(way, normal);
  back.y = abs(back.y) + .01;
#ifdef FRESH
  float most = .8;
#else
  float most = .5; // waves too small to draw tilt towards the eye, and so show more of the sky's blue
  back = normalize(back + vec3(0, .16 * smoothstep(5., 150., far), 0));
#endif
  float edge = smoothstep(0., .04, depth);
  float fresnel = .03 + most * pow(1. - max(dot(-way, normal), 0.), 5.);
  light = mix(light, mirrored(back), fresnel * edge);
  light += sunlight() * sun * edge * 2. * pow(max(dot(back, uSun), 0.), 350.);
  light = mix(light, .75 * daylight, foam * smoothstep(0., .012, depth) * smoothstep(2500., 300., far));
  float beyond = smoothstep(.6 * uSight.x, uSight.x, length(vPlace.xz)) * (1. - uSight.y);
  colour = vec4(developed(mix(light, clearSky(way), beyond)), 1);
}`;

export const WATER = [VERTEX, FRAGMENT];
