package backup

import (
	"fmt"
	"regexp"
	"slices"
)

// blockBytes bounds the memory of a backup, and the statements of a restore.
const blockBytes = 1 << 20

// block is some rows of one table. One without a table ends the file.
// Its field names, and those of cell and Contents, are the file's format.
type block struct {
	Table   string
	Columns []string
	// Cells holds row after row.
	Cells []cell
}

type cell struct {
	Kind  kind
	Int   int64
	Float float64
	Bytes []byte
}

type kind uint8

const (
	kindInt kind = iota
	kindFloat
	// kindBytes is text too: only the table that takes it can tell.
	kindBytes
	kindNull
)

func cellOf(value any) (cell, error) {
	switch v := value.(type) {
	case int64:
		return cell{Kind: kindInt, Int: v}, nil
	case float64:
		return cell{Kind: kindFloat, Float: v}, nil
	case string:
		return cell{Kind: kindBytes, Bytes: []byte(v)}, nil
	case []byte:
		return cell{Kind: kindBytes, Bytes: v}, nil
	case nil:
		return cell{Kind: kindNull}, nil
	}
	return cell{}, fmt.Errorf("a backup cannot hold a value of type %T", value)
}

func (c cell) sizeBytes() int { return 8 + len(c.Bytes) }

func (c cell) value() any {
	switch {
	case c.Kind == kindInt:
		return c.Int
	case c.Kind == kindFloat:
		return c.Float
	case c.Kind == kindNull:
		return nil
	case c.Bytes == nil: // drivers would take it for NULL
		return []byte{}
	}
	return c.Bytes
}

func (b *block) values() []any {
	values := make([]any, len(b.Cells))
	for i, c := range b.Cells {
		values[i] = c.value()
	}
	return values
}

var columnName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// sound keeps all but plain names out of the statements that load a block.
func (b *block) sound() bool {
	odd := func(column string) bool { return !columnName.MatchString(column) }
	return len(b.Columns) > 0 && len(b.Cells)%len(b.Columns) == 0 && !slices.ContainsFunc(b.Columns, odd)
}
