package codefile

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/redrain/redrain/internal/table"
)

// headings are what people write above a column of codes, normalised.
var headings = []string{
	"code", "codes", "coupon", "coupons", "couponcode", "couponcodes", "voucher", "vouchercode", "promocode",
	"券码", "券碼", "兑换码", "兌換碼", "优惠码", "優惠碼", "优惠券码", "gutscheincode", "codepromo", "codigo",
}

// layout says where a file keeps its codes.
type layout struct {
	column int // from 0
	header bool
	// lone says that the column was taken for being the only one.
	lone bool
}

func findLayout(first table.Row, column string) (layout, error) {
	if number, err := strconv.Atoi(column); err == nil && number >= 1 {
		return layout{column: number - 1, header: isHeading(first.Cell(number - 1))}, nil
	}
	matches := isHeading
	if column != "" {
		matches = func(cell []byte) bool { return table.Normalize(string(cell)) == table.Normalize(column) }
	}
	switch found := slices.IndexFunc(first.Cells, matches); {
	case found >= 0:
		return layout{column: found, header: true, lone: filledCells(first) == 1}, nil
	case column != "":
		return layout{}, fmt.Errorf("line %d has no column %q; give --column a heading from that line, or a number from 1", first.Line, column)
	case filledCells(first) > 1:
		return layout{}, fmt.Errorf("line %d has several columns, and none is headed \"code\"; choose one with --column", first.Line)
	}
	return layout{column: slices.IndexFunc(first.Cells, func(cell []byte) bool { return len(cell) > 0 }), lone: true}, nil
}

func isHeading(cell []byte) bool { return slices.Contains(headings, table.Normalize(string(cell))) }

func filledCells(row table.Row) (n int) {
	for _, cell := range row.Cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}
