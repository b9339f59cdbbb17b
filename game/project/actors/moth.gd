class_name Moth
extends Node3D
## Moth, the player's companion. A GhostrunCompanion moves Moth. This script adds the model, and the
## sling with which Moth attacks hostile sentries.

## Emitted when Moth hits an enemy with the sling.
signal slung(enemy: Enemy)

## Where a stone starts, relative to Moth's feet.
const HAND_OFFSET := Vector3.UP * 1.1
## Nearer to the player than this, in metres, Moth would fill the view and so is not drawn.
const MIN_VISIBLE_DISTANCE := 0.45

var companion := GhostrunCompanion.new()

var _dungeon: Dungeon
var _model := Models.moth()
var _sling_range: float = Rules.get_ranges().sling


func _init(dungeon: Dungeon) -> void:
	_dungeon = dungeon
	add_child(companion)
	add_child(_model)


func _physics_process(_delta: float) -> void:
	var rules := _dungeon.main.rules
	# The rules decide when Moth retreats and returns. Moth returns at the player's position.
	if companion.is_active == rules.is_companion_away():
		companion.is_active = not companion.is_active
		position = Location.to_3d(Location.to_2d(_dungeon.player.position))
		_dungeon.main.hud.notify(
			"Moth is back." if companion.is_active else "Moth is hurt, and hides."
		)
	_model.visible = (
		companion.is_active
		and position.distance_to(_dungeon.player.position) > MIN_VISIBLE_DISTANCE
	)
	_model.scale.y = 0.7 if companion.is_crouched else 1.0
	var targets := _dungeon.enemies.filter(_is_valid_target)
	if not targets.is_empty() and rules.draw_the_sling():
		_sling_at(targets[_choose_target(targets)])


## Whether the enemy is hostile, in range and not behind a wall.
func _is_valid_target(enemy: Enemy) -> bool:
	return (
		enemy.is_hostile()
		and position.distance_to(enemy.global_position) <= _sling_range
		and _dungeon.is_clear(position + HAND_OFFSET, enemy.global_position)
	)


## Returns the index of the enemy that Moth should attack.
func _choose_target(targets: Array) -> int:
	var rules := _dungeon.main.rules
	var allies := rules.get_allies()
	allies[0].at = _dungeon.player.position
	allies[1].at = position
	var as_fighter := func(enemy: Enemy) -> Dictionary:
		var stats := rules.get_enemy(enemy.guard.index)
		return {"at": enemy.global_position, "attack": stats.attack, "health": stats.health}
	return companion.choose_target(allies, targets.map(as_fighter))


func _sling_at(enemy: Enemy) -> void:
	Sparks.sling(_dungeon, position + HAND_OFFSET, enemy.global_position)
	enemy.take_hit("sling")
	slung.emit(enemy)
