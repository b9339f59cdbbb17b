class_name Yard
extends Location
## The hub between dungeons. It has the gate, the shop, the practice range and the people who give
## quests.

## The position and the coat colour of each person who stands still.
const POSTS := {
	"foreman": [Vector2(15.5, -19.5), Color("9a3b32")],
	"chandler": [Vector2(2.0, -11.0), Color("c9a23f")],
	"rangekeeper": [Vector2(26.0, -6.8), Color("47783f")],
}
## The positions of the targets on the practice range.
const TARGETS: Array[Vector2] = [
	Vector2(26.5, -14.0),
	Vector2(29.5, -17.0),
	Vector2(32.5, -15.0),
	Vector2(27.8, -21.5),
	Vector2(31.2, -24.0),
]
const SIGNS := {"Shop": Vector2(1.2, -11.0), "Range": Vector2(29.5, -8.4)}

## The node of each person, by the person's name in the rules.
var people := {}


func _init(main_node: Main) -> void:
	super(main_node, GhostrunMap.from_file("res://locations/yard.json"))
	title = "The lamplighters' yard"
	add_lighting(Color("27396b"), Color("e59a6a"), Color("8a6a55"), Color("66709a"))
	for person: String in POSTS:
		people[person] = Townsfolk.new(self, person, POSTS[person][1])
		put(people[person], POSTS[person][0])
	people.apprentice = Wanderer.new(self, "apprentice", Color("3f7fb5"), true)
	people.debtor = Wanderer.new(self, "debtor", Color("6b5a78"), false)
	put(people.apprentice, Vector2(9.0, -18.0))
	put(people.debtor, Vector2(18.0, -12.0))
	for at in TARGETS:
		put(Target.new(self), at, Target.HEIGHT)
	for text: String in SIGNS:
		var board := Models.label(text, 0.0)
		board.pixel_size *= 2.5
		put(board, SIGNS[text], 2.9)
	put(Pickup.new(self, "ammunition"), Vector2(32.5, -7.0))


func _ready() -> void:
	main.rules.enter("yard", [])
	for object in map.get_objects():
		if object.kind == "exit":
			put(Gate.new("The foundry"), object.at)
			face(object.at)
		# The only other object in the yard's map marks where the cog lies.
		elif main.rules.has_a_cog_to_find():
			put(Pickup.new(self, "cog"), object.at)
	level.finished.connect(main.descend, CONNECT_DEFERRED)


func objective() -> String:
	return "Talk to the Foreman, or walk through the gate"
