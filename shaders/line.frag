uniform vec4 colour;
noperspective in float across;
out vec4 result;

void main() { result = vec4(colour.rgb, colour.a * clamp(1.2 - abs(across), 0.0, 1.0)); }
