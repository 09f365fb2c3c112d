// Package toolspec declares the facts about a tool that the generator, the
// catalog commands and the runtime share. It imports no other package of this
// module.
package toolspec

// An Effect says what calling a tool does to the world.
type Effect string

// The effects, as written in directives and tools.json.
const (
	ReadOnly    Effect = "readonly"
	Mutating    Effect = "mutating"
	Destructive Effect = "destructive"
)

// The parameters that toolgen adds to writes. Handlers never declare them.
const (
	KeyParameter   = "idempotency_key"
	TokenParameter = "capability_token"
)

// FieldsParameter is the parameter that //tool:fields adds.
const FieldsParameter = "fields"

// TakesKey reports whether calls to a tool carry an idempotency key.
func TakesKey(effect Effect, idempotent bool) bool {
	return effect == Destructive || effect == Mutating && !idempotent
}

// TakesToken reports whether calls to a tool carry a capability token.
func TakesToken(effect Effect) bool { return effect == Destructive }

// Injects reports whether toolgen adds the named parameter to a tool.
func Injects(effect Effect, idempotent bool, parameter string) bool {
	return parameter == KeyParameter && TakesKey(effect, idempotent) || parameter == TokenParameter && TakesToken(effect)
}

// IsInjectedName reports whether toolgen adds a parameter of this name to any tool.
func IsInjectedName(parameter string) bool {
	return parameter == KeyParameter || parameter == TokenParameter
}
