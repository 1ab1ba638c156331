// This shader draws one tile of the ground image. It blends two mip levels by how many texels fall on a pixel, as
// trilinear filtering does.
layout(binding = 0) uniform sampler2D cache;
// These hold the tile's corner and size in the cache, at its own mip level and at the next coarser one.
uniform vec4 fine;
uniform vec4 coarse;
uniform float opacity;
in vec2 uv;
in vec3 p;
out vec4 result;

void main() {
  vec2 texels = uv * fine.zw * vec2(textureSize(cache, 0));
  float footprint = sqrt(length(dFdx(texels)) * length(dFdy(texels)));
  result = mix(texture(cache, fine.xy + uv * fine.zw), texture(cache, coarse.xy + uv * coarse.zw),
               clamp(log2(footprint + 1e-6), 0.0, 1.0));
  result = vec4(fogged(result.rgb, p), result.a * opacity);
}
