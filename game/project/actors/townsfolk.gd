class_name Townsfolk
extends Node3D
## A person in the yard whom the player can talk to.

## The person turns to face a player who is within this many metres.
const FACING_DISTANCE := 7.0

## The person's name in the rules, such as "foreman".
var person := ""

var _yard: Location


func _init(yard: Location, person_name: String, coat: Color) -> void:
	_yard = yard
	person = person_name
	add_to_group(Interactor.USABLE_GROUP)
	add_child(Models.person(coat))
	add_child(Models.label(person.capitalize(), 2.1))


func _physics_process(delta: float) -> void:
	var to_player := Location.to_2d(_yard.player.position - position)
	if to_player.length() < FACING_DISTANCE:
		rotation.y = rotate_toward(rotation.y, -to_player.angle() - PI / 2.0, 4.0 * delta)


func prompt() -> String:
	return "Talk to the " + person.capitalize()


func use() -> void:
	_yard.main.menus.show_talk(person)
