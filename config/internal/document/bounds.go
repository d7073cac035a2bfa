package document

import (
	"github.com/goccy/go-yaml/token"
)

// checkBounds runs before the parser, whose time grows with the square of depth,
// of keys in a map, of key length and of empty values.
func checkBounds(tokens token.Tokens) *Problem {
	var s nesting
	for _, t := range tokens {
		s.follow(t)
		switch line := t.Position.Line; {
		case len(s.open) > 2*maxDepth: // the builder enforces the exact limit
			return tooDeep(line)
		case s.top().keys > maxKeys:
			return tooManyKeys(line)
		case t.Type == token.MappingValueType && t.Prev != nil && len(t.Prev.Value) > maxKeyBytes:
			return keyTooLong(line)
		case s.emptyValues > maxEmptyValues:
			return problemAt(line, "campaign:too_many_empty", "more than %d values are left empty; remove them", maxEmptyValues)
		}
	}
	return nil
}

// nesting follows which lists and maps are open at each token.
type nesting struct {
	open        []collection
	emptyValues int
}

type collection struct {
	opener   token.Type
	column   int // 0 between brackets
	keys     int
	sawColon bool // since the last comma
}

func (s *nesting) follow(t *token.Token) {
	switch t.Type {
	case token.MappingStartType, token.SequenceStartType:
		s.open = append(s.open, collection{opener: t.Type})
	case token.MappingEndType, token.SequenceEndType:
		s.endEntry(t)
		s.open = s.open[:max(0, len(s.open)-1)]
	case token.CollectEntryType:
		s.endEntry(t)
	case token.SequenceEntryType:
		s.enter(t, t.Position.Column)
	case token.MappingKeyType:
		s.enter(t, t.Position.Column)
		s.top().keys++
	case token.MappingValueType:
		if t.Prev != nil {
			s.enter(t, t.Prev.Position.Column)
			s.top().keys++
			s.top().sawColon = true
		}
	}
}

// endEntry counts a key without a colon, as in {a, b}, as an empty value.
func (s *nesting) endEntry(t *token.Token) {
	top, previous := s.top(), t.PreviousType()
	if top.opener == token.MappingStartType && !top.sawColon && previous != token.MappingStartType && previous != token.CollectEntryType {
		s.emptyValues++
	}
	top.sawColon = false
}

// enter notes a dash or a key, which opens or continues a block at its column.
func (s *nesting) enter(t *token.Token, column int) {
	if endsEmpty(t, column) {
		s.emptyValues++
	}
	if len(s.open) > 0 && s.top().column == 0 && t.Type == token.MappingValueType {
		return
	}
	for s.top().column > column {
		s.open = s.open[:len(s.open)-1]
	}
	if s.top().column < column {
		s.open = append(s.open, collection{opener: t.Type, column: column})
	}
}

func endsEmpty(t *token.Token, column int) bool {
	next := nextAfterComments(t)
	switch {
	case next == nil || next.Type == token.CollectEntryType || next.Type == token.MappingEndType:
		return true
	case t.Type == token.MappingValueType && next.Type == token.SequenceEntryType:
		return next.Position.Column < column // a list may stand level with its key
	}
	return next.Position.Line > t.Position.Line && next.Position.Column <= column
}

func (s *nesting) top() *collection {
	if len(s.open) == 0 {
		return &collection{}
	}
	return &s.open[len(s.open)-1]
}

func tooDeep(line int) *Problem {
	return problemAt(line, "campaign:too_deep", "values nest more than %d deep; flatten them", maxDepth)
}

func tooManyKeys(line int) *Problem {
	return problemAt(line, "campaign:too_many_keys", "one map has more than %d keys; use fewer", maxKeys)
}

func keyTooLong(line int) *Problem {
	return problemAt(line, "campaign:long_key", "a key is longer than %d bytes; shorten it", maxKeyBytes)
}
