package jsonscan

import "slices"

// A KeySet finds duplicate keys. It allocates nothing for a small object.
type KeySet struct {
	few  [12]string
	n    int
	many map[string]struct{}
}

// Add records key and reports whether it is new.
func (s *KeySet) Add(key string) bool {
	if slices.Contains(s.few[:s.n], key) {
		return false
	}
	if s.n < len(s.few) {
		s.few[s.n] = key
		s.n++
		return true
	}
	if s.many == nil {
		s.many = map[string]struct{}{}
	}
	before := len(s.many)
	s.many[key] = struct{}{}
	return len(s.many) > before
}
