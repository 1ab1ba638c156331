uniform vec4 colour;
flat in float strength;
out vec4 result;

void main() { result = vec4(colour.rgb, colour.a * sqrt(strength)); }
