class_name Palette
extends RefCounted
## The game's colours.

const BRICK := Color("7d5d50")
const STONE := Color("7d8590")
const FLAGSTONE := Color("4d525a")
const WOOD := Color("94683c")
const DARK_WOOD := Color("54391f")
const IRON := Color("464c57")
const BRASS := Color("d0a040")
const COPPER := Color("b8623a")
const VERDIGRIS := Color("4fa08b")
const MOSS := Color("3d6b40")
const WATER := Color("2f6a8a")
const SKIN := Color("d9a884")
const FLAME := Color("ffcf7a")
const GOLD := Color("ffd633")
const ALARM := Color("ff4430")
const GHOST := Color("58e6ff")
const PAPER := Color("f2e9d8")
const NIGHT := Color("0d1118")
