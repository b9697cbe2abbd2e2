// What Walk draws into, before a frame goes to the screen.

import { texture } from "./gl.js";

/** A frame with several samples to a pixel, and a plain copy of it for the water to read. */
export function frameTargets(gl, width, height, samples) {
  const [sampled, behind] = [gl.createFramebuffer(), gl.createFramebuffer()];
  const parts = [
    [gl.RGBA8, gl.COLOR_ATTACHMENT0],
    [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT],
  ].map(([format, attachment]) => {
    const store = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, store);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, sampled);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, store);
    const copy = texture(gl, format, [width, height], null, { smooth: format === gl.RGBA8 });
    gl.bindFramebuffer(gl.FRAMEBUFFER, behind);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, copy.handle, 0);
    return { store, copy };
  });
  const dispose = () => {
    for (const frame of [sampled, behind]) gl.deleteFramebuffer(frame);
    for (const { store, copy } of parts) {
      gl.deleteRenderbuffer(store);
      gl.deleteTexture(copy.handle);
    }
  };
  const textures = { uBehind: parts[0].copy, uBehindDepth: parts[1].copy };
  return { width, height, sampled, behind, textures, dispose };
}
