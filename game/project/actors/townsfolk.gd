class_name Townsfolk
extends Node3D
## Someone in the yard to talk to.

const NOTICES_WITHIN := 7.0

var person := ""

var _yard: Place


func _init(yard: Place, who: String, coat: Color) -> void:
	_yard = yard
	person = who
	add_to_group(Hands.USABLE)
	add_child(Models.person(coat))
	add_child(Models.label(person.capitalize(), 2.1))


func _physics_process(delta: float) -> void:
	var way := Place.flat(_yard.player.position - position)
	if way.length() < NOTICES_WITHIN:
		rotation.y = rotate_toward(rotation.y, -way.angle() - PI / 2.0, 4.0 * delta)


func prompt() -> String:
	return "Talk to the " + person.capitalize()


func use() -> void:
	_yard.main.menus.show_talk(person)
