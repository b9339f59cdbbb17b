class_name Crosshair
extends Control
## Shows the rifle's spread, and round it each guard's meter, in the direction of that guard.

const METER_RADIUS := 110.0
const METER_ARC := 0.6

var place: Place


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	if not is_instance_valid(place):
		return
	var middle := size / 2.0
	var player := place.player
	var gap: float = tan(player.state.spread) / tan(deg_to_rad(player.camera.fov / 2.0)) * middle.y
	draw_rect(Rect2(middle - Vector2.ONE * 1.5, Vector2.ONE * 3.0), Palette.PAPER)
	if gap > 0.0 and not player.state.is_running:
		for way: Vector2 in [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]:
			draw_line(
				middle + way * gap, middle + way * (gap + 7.0), Color(Palette.PAPER, 0.7), 2.0
			)
	for guard in place.level.guards:
		if guard.meter > 0.0:
			var way := Place.flat(guard.body.global_position - player.position)
			var from := way.angle() + player.camera.rotation.y - METER_ARC / 2.0
			var colour := Palette.FLAME.lerp(Palette.ALARM, guard.meter)
			draw_arc(
				middle, METER_RADIUS, from, from + METER_ARC, 8, Color(Palette.NIGHT, 0.6), 12.0
			)
			draw_arc(middle, METER_RADIUS, from, from + METER_ARC * guard.meter, 8, colour, 8.0)
