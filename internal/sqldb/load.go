package sqldb

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Load inserts rows that either engine has given, one after the other in
// values. Text may come as bytes, as MySQL returns it: SQLite would store that
// as a blob, which equals no text.
func (tx *Tx) Load(ctx context.Context, table string, columns []string, values []any) error {
	list := strings.Join(columns, ", ")
	binary, err := tx.binaryColumns(ctx, table, list)
	if err != nil {
		return fmt.Errorf("write %s: %w", table, err)
	}
	for i, value := range values {
		if text, ok := value.([]byte); ok && !binary[i%len(columns)] {
			values[i] = string(text)
		}
	}
	for some := range slices.Chunk(values, len(columns)*tx.dialect.rowsAtOnce()) {
		query := tx.dialect.insert("INTO " + table + " (" + list + ") VALUES " + tuples(len(columns), len(some)/len(columns)))
		if err := tx.execOften(ctx, query, some); err != nil {
			return fmt.Errorf("write %s: %w", table, err)
		}
	}
	return nil
}

func (tx *Tx) binaryColumns(ctx context.Context, table, columns string) (binary []bool, err error) {
	rows, err := tx.QueryContext(ctx, "SELECT "+columns+" FROM "+table+" LIMIT 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	for _, t := range types {
		binary = append(binary, strings.HasSuffix(t.DatabaseTypeName(), "BLOB") || strings.HasSuffix(t.DatabaseTypeName(), "BINARY"))
	}
	return binary, rows.Err()
}
