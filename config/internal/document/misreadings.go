package document

import (
	"strings"

	"github.com/goccy/go-yaml/token"
)

// checkMisreadings refuses what the parser would read wrongly without a word:
// it drops a tab inside a bare value, hands the next key to an empty dash, and
// takes any key that ends in << for a merge.
func checkMisreadings(tokens token.Tokens) *Problem {
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceEntryType:
			if next := nextAfterComments(t); next != nil && next.Type != t.Type &&
				next.Position.Line > t.Position.Line && next.Position.Column == t.Position.Column {
				return problemAt(t.Position.Line, "campaign:empty_dash", "nothing follows this dash; remove it, or indent its value")
			}
		case token.MergeKeyType:
			if !strings.HasPrefix(strings.TrimSpace(t.Origin), "<<") {
				return problemAt(t.Position.Line, "campaign:key_like_merge", "a key ends in <<; put it in quotes")
			}
		case token.CommentType, token.DoubleQuoteType, token.SingleQuoteType:
		default:
			if written := strings.TrimSpace(t.Origin); strings.Contains(written, "\t") && isBare(t) {
				return problemAt(t.Position.Line, "campaign:tab_in_value", "a tab stands inside a value; remove it, or put the text in quotes")
			}
		}
	}
	return nil
}

// isBare tells a plain value from the text of a | or > block.
func isBare(t *token.Token) bool {
	previous := t.Prev
	if previous != nil && previous.Type == token.CommentType {
		previous = previous.Prev
	}
	return t.Indicator == token.NotIndicator && (previous == nil || previous.Indicator != token.BlockScalarIndicator)
}

// checkOneDocument looks at tokens because the parser drops all that follows an empty document.
func checkOneDocument(tokens token.Tokens) *Problem {
	var begun, ended bool
	directiveLine := 0
	for _, t := range tokens {
		switch {
		case t.Type == token.DirectiveType:
			directiveLine = t.Position.Line
		case t.Type == token.CommentType || t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType:
			ended = begun
		case ended:
			return problemAt(t.Position.Line, "campaign:second_document", "a second document starts here; give each campaign a file of its own")
		default:
			begun = true
		}
	}
	return nil
}

func nextAfterComments(t *token.Token) *token.Token {
	next := t.Next
	for next != nil && next.Type == token.CommentType {
		next = next.Next
	}
	return next
}
