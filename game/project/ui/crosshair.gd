class_name Crosshair
extends Control
## Draws the crosshair, whose gap shows the rifle's spread. Around it, an arc in the direction of
## each guard shows that guard's detection meter.

## The distance of the meters from the centre of the screen, in pixels.
const METER_RADIUS := 110.0
## The angle that a full meter covers, in radians.
const METER_ARC := 0.6

var location: Location


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	if not is_instance_valid(location):
		return
	var middle := size / 2.0
	var player := location.player
	var gap: float = tan(player.state.spread) / tan(deg_to_rad(player.camera.fov / 2.0)) * middle.y
	draw_rect(Rect2(middle - Vector2.ONE * 1.5, Vector2.ONE * 3.0), Palette.PAPER)
	if gap > 0.0 and not player.state.is_running:
		for direction: Vector2 in [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]:
			draw_line(
				middle + direction * gap,
				middle + direction * (gap + 7.0),
				Color(Palette.PAPER, 0.7),
				2.0
			)
	for guard in location.level.guards:
		if guard.meter > 0.0:
			var direction := Location.to_2d(guard.body.global_position - player.position)
			var from := direction.angle() + player.camera.rotation.y - METER_ARC / 2.0
			var colour := Palette.FLAME.lerp(Palette.ALARM, guard.meter)
			draw_arc(
				middle, METER_RADIUS, from, from + METER_ARC, 8, Color(Palette.NIGHT, 0.6), 12.0
			)
			draw_arc(middle, METER_RADIUS, from, from + METER_ARC * guard.meter, 8, colour, 8.0)
