class_name Models
extends RefCounted
## Builds the models of people, sentries and objects. Each stands on its origin and faces along -z.

## Turns an upright shape, such as a cylinder, to point along -z.
const FACING_AHEAD := Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.ZERO)


## A small unshaded gem, for lamps and sparks.
static func glow(centre: Vector3, radius: float, colour: Color) -> MeshInstance3D:
	return MeshBuilder.new().gem(centre, radius, colour).commit("glow")


static func rifle() -> Node3D:
	var builder := MeshBuilder.new()
	builder.box(Vector3(0.0, 0.0, -0.1), Vector3(0.055, 0.075, 0.3), Palette.IRON)
	builder.box(Vector3(0.0, -0.035, 0.17), Vector3(0.048, 0.09, 0.26), Palette.DARK_WOOD)
	builder.box(Vector3(0.0, -0.012, -0.37), Vector3(0.06, 0.055, 0.25), Palette.WOOD)
	builder.box(Vector3(0.0, -0.1, -0.16), Vector3(0.036, 0.15, 0.07), Palette.BRASS)
	builder.box(Vector3(0.0, 0.062, -0.64), Vector3(0.006, 0.048, 0.012), Palette.BRASS)
	for side: float in [-1.0, 1.0]:
		builder.box(Vector3(0.015 * side, 0.06, -0.05), Vector3(0.008, 0.05, 0.012), Palette.BRASS)
	builder.pose = FACING_AHEAD.translated(Vector3(0.0, 0.025, -0.25))
	builder.cylinder(Vector3.ZERO, Vector2(0.018, 0.015), 0.42, Palette.IRON)
	builder.cylinder(Vector3(0.0, 0.2, 0.0), Vector2(0.024, 0.024), 0.025, Palette.BRASS)
	return builder.commit()


static func knife() -> Node3D:
	var builder := MeshBuilder.new().box(
		Vector3(0.0, 0.0, 0.06), Vector3(0.03, 0.04, 0.13), Palette.DARK_WOOD
	)
	builder.pose = FACING_AHEAD
	var blade := MeshBuilder.outline_of(Rect2(-0.005, -0.025, 0.01, 0.05))
	return builder.prism(blade, Vector2(0.0, 0.28), Palette.PAPER, 0.1).commit()


## The legs of a sentry that the player carries over one shoulder, as seen in first person.
static func carried_body() -> Node3D:
	var builder := MeshBuilder.new()
	for x: float in [0.36, 0.56]:
		builder.box(Vector3(x, -0.36, -0.5), Vector3(0.13, 0.13, 0.7), Palette.IRON)
		builder.box(Vector3(x, -0.3, -0.88), Vector3(0.16, 0.27, 0.09), Palette.COPPER)
	return builder.commit()


## The large, slow sentry.
static func stoker() -> Node3D:
	var builder := MeshBuilder.new()
	for side: float in [-1.0, 1.0]:
		builder.box(Vector3(0.16 * side, 0.36, 0.0), Vector3(0.14, 0.6, 0.16), Palette.IRON)
		builder.box(Vector3(0.16 * side, 0.05, -0.05), Vector3(0.18, 0.1, 0.3), Palette.COPPER)
		builder.gem(Vector3(0.42 * side, 1.33, 0.0), 0.16, Palette.BRASS)
		builder.box(Vector3(0.45 * side, 1.0, -0.03), Vector3(0.1, 0.55, 0.11), Palette.IRON)
		builder.box(Vector3(0.45 * side, 0.68, -0.05), Vector3(0.17, 0.18, 0.19), Palette.COPPER)
	builder.cylinder(Vector3(0.0, 0.62, 0.0), Vector2(0.26, 0.38), 0.55, Palette.COPPER)
	builder.cylinder(Vector3(0.0, 1.17, 0.0), Vector2(0.39, 0.39), 0.06, Palette.BRASS)
	builder.cylinder(Vector3(0.0, 1.23, 0.0), Vector2(0.38, 0.2), 0.22, Palette.COPPER)
	builder.cylinder(Vector3(0.0, 1.45, 0.0), Vector2(0.18, 0.16), 0.26, Palette.IRON)
	builder.cylinder(Vector3(0.0, 1.71, 0.0), Vector2(0.06, 0.08), 0.18, Palette.BRASS)
	return builder.commit()


## The small, six-legged sentry.
static func tick() -> Node3D:
	var builder := MeshBuilder.new()
	builder.cylinder(Vector3(0.0, 0.42, 0.0), Vector2(0.14, 0.32), 0.2, Palette.IRON, 6)
	builder.cylinder(Vector3(0.0, 0.62, 0.0), Vector2(0.34, 0.14), 0.32, Palette.VERDIGRIS, 6)
	for leg in 6:
		builder.pose = Transform3D(Basis(Vector3.UP, TAU * leg / 6.0), Vector3.ZERO)
		builder.box(Vector3(0.33, 0.56, 0.0), Vector3(0.26, 0.05, 0.05), Palette.BRASS)
		builder.cylinder(Vector3(0.45, 0.0, 0.0), Vector2(0.012, 0.045), 0.6, Palette.BRASS, 4)
	return builder.commit()


## The invulnerable sentry: a lamp on a pole.
static func eye() -> Node3D:
	var builder := MeshBuilder.new().cylinder(Vector3.ZERO, Vector2(0.2, 0.06), 0.2, Palette.IRON)
	builder.cylinder(Vector3.ZERO, Vector2(0.04, 0.04), 2.1, Palette.IRON)
	builder.pose = FACING_AHEAD.translated(Vector3(0.0, 2.2, 0.2))
	return builder.cylinder(Vector3.ZERO, Vector2(0.1, 0.22), 0.42, Palette.BRASS).commit()


## The key on a sentry's back. It turns about its z axis.
static func winding_key() -> Node3D:
	var builder := MeshBuilder.new().box(
		Vector3(0.0, 0.0, 0.08), Vector3(0.04, 0.04, 0.24), Palette.BRASS
	)
	for side: float in [-1.0, 1.0]:
		builder.box(Vector3(0.11 * side, 0.0, 0.2), Vector3(0.17, 0.14, 0.03), Palette.GOLD)
	return builder.commit()


static func person(coat: Color) -> Node3D:
	var builder := MeshBuilder.new()
	for side: float in [-1.0, 1.0]:
		builder.box(Vector3(0.1 * side, 0.22, -0.01), Vector3(0.13, 0.44, 0.17), Palette.DARK_WOOD)
		builder.box(Vector3(0.28 * side, 1.08, 0.0), Vector3(0.11, 0.56, 0.13), coat.darkened(0.2))
		builder.gem(Vector3(0.28 * side, 0.76, 0.0), 0.07, Palette.SKIN)
		builder.box(Vector3(0.05 * side, 1.58, -0.125), Vector3(0.03, 0.035, 0.02), Palette.NIGHT)
	builder.cylinder(Vector3(0.0, 0.42, 0.0), Vector2(0.3, 0.22), 0.98, coat)
	builder.cylinder(Vector3(0.0, 0.9, 0.0), Vector2(0.27, 0.265), 0.07, Palette.DARK_WOOD)
	builder.cylinder(Vector3(0.0, 1.41, 0.0), Vector2(0.125, 0.14), 0.27, Palette.SKIN)
	builder.cylinder(Vector3(0.0, 1.67, 0.0), Vector2(0.26, 0.24), 0.03, coat.darkened(0.5))
	return (
		builder
		. cylinder(Vector3(0.0, 1.7, 0.0), Vector2(0.15, 0.12), 0.17, coat.darkened(0.5))
		. commit()
	)


## The companion.
static func moth() -> Node3D:
	var cloak := Color("8a7fb5")
	var builder := MeshBuilder.new().cylinder(
		Vector3(0.0, 0.05, 0.0), Vector2(0.27, 0.12), 0.72, cloak, 6
	)
	builder.cylinder(Vector3(0.0, 0.72, 0.0), Vector2(0.17, 0.19), 0.16, cloak.darkened(0.3), 6)
	var model := (
		builder.cylinder(Vector3(0.0, 0.88, 0.0), Vector2(0.19, 0.0), 0.3, cloak, 6).commit()
	)
	for side: float in [-1.0, 1.0]:
		model.add_child(glow(Vector3(0.055 * side, 0.81, -0.16), 0.028, Palette.GHOST))
	return model


static func cog() -> Node3D:
	var builder := MeshBuilder.new()
	for tooth in 4:
		builder.pose = Transform3D(Basis(Vector3.BACK, PI * tooth / 4.0), Vector3.UP * 0.5)
		builder.box(Vector3.ZERO, Vector3(0.42, 0.08, 0.05), Palette.GOLD.darkened(0.15))
	builder.pose = FACING_AHEAD.translated(Vector3(0.0, 0.5, 0.035))
	return builder.cylinder(Vector3.ZERO, Vector2(0.15, 0.15), 0.07, Palette.GOLD).commit("glow")


static func ammunition() -> Node3D:
	var builder := MeshBuilder.new().box(
		Vector3(0.0, 0.14, 0.0), Vector3(0.44, 0.24, 0.26), Palette.MOSS
	)
	for x: float in [-0.13, 0.0, 0.13]:
		builder.cylinder(Vector3(x, 0.26, 0.0), Vector2(0.04, 0.02), 0.16, Palette.GOLD, 6)
	return builder.commit()


static func target() -> Node3D:
	var builder := MeshBuilder.new().box(
		Vector3(0.0, 0.55, 0.04), Vector3(0.08, 1.1, 0.05), Palette.WOOD
	)
	builder.pose = FACING_AHEAD.translated(Vector3.UP * 1.4)
	for band in 3:
		var colour := Palette.PAPER if band == 1 else Palette.ALARM
		builder.cylinder(
			Vector3.ZERO, Vector2.ONE * (0.42 - 0.14 * band), 0.03 + 0.01 * band, colour, 12
		)
	return builder.commit()


## A floating lantern, whose light carries [param reach] metres.
static func lantern(reach: float) -> Node3D:
	var builder := MeshBuilder.new().cylinder(
		Vector3(0.0, 0.16, 0.0), Vector2(0.26, 0.04), 0.2, Palette.IRON, 6
	)
	var model := (
		builder
		. cylinder(Vector3(0.0, -0.24, 0.0), Vector2(0.06, 0.16), 0.07, Palette.IRON, 6)
		. commit()
	)
	model.add_child(glow(Vector3.ZERO, 0.18, Palette.FLAME))
	model.add_child(light(Palette.FLAME, reach, 1.5))
	return model


static func light(colour: Color, reach: float, energy: float) -> OmniLight3D:
	var omni := OmniLight3D.new()
	omni.light_color = colour
	omni.light_energy = energy
	omni.omni_range = reach
	omni.omni_attenuation = 0.8
	omni.distance_fade_enabled = true
	omni.distance_fade_begin = 24.0
	return omni


## Text that faces the camera, at [param height] above the origin.
static func label(text: String, height: float) -> Label3D:
	var billboard := Label3D.new()
	billboard.text = text
	billboard.position.y = height
	billboard.billboard = BaseMaterial3D.BILLBOARD_FIXED_Y
	billboard.font_size = 48
	billboard.pixel_size = 0.004
	billboard.modulate = Palette.PAPER
	return billboard
