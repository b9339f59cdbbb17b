// Lays bricks on what is upright and flagstones on what is flat, in the mesh's own colours.
shader_type spatial;

varying vec3 place;
varying vec3 outward;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	outward = NORMAL;
}

void fragment() {
	bool is_flat = abs(outward.y) > 0.5;
	vec2 size = is_flat ? vec2(1.0, 1.0) : vec2(0.75, 0.36);
	vec2 along = is_flat ? place.xz : vec2(dot(place.xz, normalize(vec2(-outward.z, outward.x))), place.y);
	vec2 cell = along / size;
	cell.x += 0.5 * mod(floor(cell.y), 2.0);
	float lot = fract(sin(dot(floor(cell), vec2(12.9, 78.2))) * 437.5);
	vec2 to_a_joint = (0.5 - abs(fract(cell) - 0.5)) * size;
	// Far off, the joints would shimmer.
	float blur = max(length(fwidth(along)), 0.004);
	float joint = smoothstep(0.018 + blur, 0.018 - blur, min(to_a_joint.x, to_a_joint.y)) * min(0.03 / blur, 1.0);
	float soot = is_flat ? 1.0 : mix(0.68, 1.0, smoothstep(0.0, 1.4, place.y));
	ALBEDO = COLOR.rgb * mix(0.88, 1.08, lot) * mix(1.0, 0.6, joint) * soot;
	ROUGHNESS = 0.9;
}
