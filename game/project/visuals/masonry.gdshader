// Draws bricks on upright faces and flagstones on flat faces, in the mesh's vertex colours.
shader_type spatial;

varying vec3 world_position;
varying vec3 face_normal;

void vertex() {
	world_position = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	face_normal = NORMAL;
}

void fragment() {
	bool is_flat = abs(face_normal.y) > 0.5;
	vec2 size = is_flat ? vec2(1.0, 1.0) : vec2(0.75, 0.36);
	vec2 surface_position = is_flat ? world_position.xz : vec2(dot(world_position.xz, normalize(vec2(-face_normal.z, face_normal.x))), world_position.y);
	vec2 cell = surface_position / size;
	// Shift every second row by half a brick.
	cell.x += 0.5 * mod(floor(cell.y), 2.0);
	float random_shade = fract(sin(dot(floor(cell), vec2(12.9, 78.2))) * 437.5);
	vec2 joint_distance = (0.5 - abs(fract(cell) - 0.5)) * size;
	// Blur and fade the joints with distance, where they would otherwise shimmer.
	float blur = max(length(fwidth(surface_position)), 0.004);
	float joint = smoothstep(0.018 + blur, 0.018 - blur, min(joint_distance.x, joint_distance.y)) * min(0.03 / blur, 1.0);
	float soot = is_flat ? 1.0 : mix(0.68, 1.0, smoothstep(0.0, 1.4, world_position.y));
	ALBEDO = COLOR.rgb * mix(0.88, 1.08, random_shade) * mix(1.0, 0.6, joint) * soot;
	ROUGHNESS = 0.9;
}
