package document

import "github.com/goccy/go-yaml/token"

// screener follows the nesting of tokens. The parser's time grows with the
// square of depth, of keys in a map, of key length and of empty values, so
// these are bounded before it runs.
type screener struct {
	open        []collection
	emptyValues int
}

type collection struct {
	opener token.Type
	column int // 0 between brackets
	keys   int
}

func screen(tokens token.Tokens) *Fault {
	var s screener
	for _, t := range tokens {
		s.follow(t)
		switch line := t.Position.Line; {
		case len(s.open) > 2*maxDepth: // the builder holds the exact limit
			return tooDeep(line)
		case s.top().keys > maxKeys:
			return tooManyKeys(line)
		case t.Type == token.MappingValueType && t.Prev != nil && len(t.Prev.Value) > maxKeyBytes:
			return keyTooLong(line)
		case s.emptyValues > maxEmptyValues:
			return faultf(line, "more than %d values are left empty; remove them", maxEmptyValues)
		}
	}
	return nil
}

func (s *screener) follow(t *token.Token) {
	switch t.Type {
	case token.MappingStartType, token.SequenceStartType:
		s.open = append(s.open, collection{opener: t.Type})
	case token.MappingEndType, token.SequenceEndType:
		s.open = s.open[:max(0, len(s.open)-1)]
	case token.CollectEntryType:
		if top := s.top(); top.opener == token.MappingStartType && t.NextType() != token.MappingEndType && t.Next != nil && t.Next.NextType() == token.CollectEntryType {
			s.emptyValues++ // {a, b, c}
		}
	case token.SequenceEntryType, token.MappingKeyType:
		s.enter(t, t.Position.Column)
	case token.MappingValueType:
		if t.Prev != nil {
			s.enter(t, t.Prev.Position.Column)
			s.top().keys++
		}
	}
}

// enter notes a dash or a key, which opens or continues a block at its column.
func (s *screener) enter(t *token.Token, column int) {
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
	next := t.Next
	for next != nil && next.Type == token.CommentType {
		next = next.Next
	}
	switch {
	case next == nil || next.Type == token.CollectEntryType || next.Type == token.MappingEndType:
		return true
	case t.Type == token.MappingValueType && next.Type == token.SequenceEntryType:
		return next.Position.Column < column // a list may stand level with its key
	}
	return next.Position.Line > t.Position.Line && next.Position.Column <= column
}

func (s *screener) top() *collection {
	if len(s.open) == 0 {
		return &collection{}
	}
	return &s.open[len(s.open)-1]
}

func tooDeep(line int) *Fault {
	return faultf(line, "values nest more than %d deep; flatten them", maxDepth)
}

func tooManyKeys(line int) *Fault {
	return faultf(line, "one map has more than %d keys; use a list", maxKeys)
}

func keyTooLong(line int) *Fault {
	return faultf(line, "a key is longer than %d bytes; shorten it", maxKeyBytes)
}
