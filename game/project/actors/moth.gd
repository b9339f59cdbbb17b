class_name Moth
extends Node3D
## The companion. He sneaks along, and slings stones at the sentries who have been roused.

## The stone has been slung at this enemy.
signal slung(enemy: Enemy)

const HAND := Vector3.UP * 1.1
## Nearer than this he would fill the view.
const UNDERFOOT := 0.45

var companion := GhostrunCompanion.new()

var _dungeon: Dungeon
var _model := Models.moth()
var _range: float = Rules.get_ranges().sling


func _init(dungeon: Dungeon) -> void:
	_dungeon = dungeon
	add_child(companion)
	add_child(_model)


func _physics_process(_delta: float) -> void:
	var rules := _dungeon.main.rules
	if companion.is_active == rules.is_companion_away():
		companion.is_active = not companion.is_active
		position = Place.lifted(Place.flat(_dungeon.player.position))
		_dungeon.main.hud.notify(
			"Moth is back." if companion.is_active else "Moth is hurt, and hides."
		)
	_model.visible = (
		companion.is_active and position.distance_to(_dungeon.player.position) > UNDERFOOT
	)
	_model.scale.y = 0.7 if companion.is_crouched else 1.0
	var foes := _dungeon.enemies.filter(_is_a_mark)
	if not foes.is_empty() and rules.draw_the_sling():
		_sling_at(foes[_choose_among(foes)])


func _is_a_mark(enemy: Enemy) -> bool:
	return (
		enemy.is_hostile()
		and position.distance_to(enemy.global_position) <= _range
		and _dungeon.is_clear(position + HAND, enemy.global_position)
	)


func _choose_among(foes: Array) -> int:
	var rules := _dungeon.main.rules
	var allies := rules.get_allies()
	allies[0].at = _dungeon.player.position
	allies[1].at = position
	var told := func(enemy: Enemy) -> Dictionary:
		var it := rules.get_enemy(enemy.guard.index)
		return {"at": enemy.global_position, "attack": it.attack, "health": it.health}
	return companion.choose_target(allies, foes.map(told))


func _sling_at(enemy: Enemy) -> void:
	Sparks.sling(_dungeon, position + HAND, enemy.global_position)
	enemy.suffer("sling")
	slung.emit(enemy)
