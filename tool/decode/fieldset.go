package decode

import (
	"sync"

	"github.com/toolgen/toolgen/internal/json/jsonscan"
)

// A Field is a key that an object may have.
type Field struct {
	Name              string // needs no escaping in JSON, as encoding/json demands
	Default           string // the JSON that is read if the key is absent
	Required          bool
	AllowsNull        bool // null may be one of its values, and is then not treated as absent
	AllowsEmptyString bool // the same for ""
	Grouped           bool // a cross-field rule depends on its presence
}

// A FieldSet is the fields of an object. It is indexed on first use, so a
// program has no startup cost per tool.
type FieldSet struct {
	declared []Field

	once         sync.Once
	fields       []field
	first        *field
	trackedCount int // the sum of each field's trackedCount
}

type field struct {
	Field
	key          string // the name with its quotes and colon
	fallback     []byte // Default
	prefix       jsonscan.Prefix
	index        int
	trackedCount int    // 1 if its absence needs handling
	next         *field // circular: the last field points to the first
}

// NewFieldSet returns the FieldSet of the given fields.
func NewFieldSet(fields []Field) *FieldSet { return &FieldSet{declared: fields} }

func (t *FieldSet) buildIndex() {
	t.fields = make([]field, len(t.declared))
	for i, declared := range t.declared {
		f, key := &t.fields[i], `"`+declared.Name+`":`
		*f = field{Field: declared, key: key, fallback: []byte(declared.Default), prefix: jsonscan.NewPrefix(key), index: i, next: &t.fields[(i+1)%len(t.fields)]}
		t.first = &t.fields[0]
		if f.Required || f.Default != "" || f.Grouped {
			f.trackedCount = 1
			t.trackedCount++
		}
	}
}

// findField returns the field with the given name, or nil.
func (t *FieldSet) findField(key string) *field {
	for i := range t.fields {
		if f := &t.fields[i]; len(f.Name) == len(key) && f.Name[0] == key[0] && f.Name == key {
			return f
		}
	}
	return nil
}

// matchHead returns the first field from f on whose key may start head, or nil.
func (f *field) matchHead(head jsonscan.Head) *field {
	for candidate := f; candidate != nil; {
		if candidate.prefix.Matches(head) {
			return candidate
		}
		candidate = candidate.next
		if candidate == f {
			break
		}
	}
	return nil
}
