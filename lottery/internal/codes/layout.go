package codes

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

const (
	sampleRows   = 100
	maxTitleRows = 20
)

// layout says where a file keeps its codes.
type layout struct {
	column    int    // from 0
	start     int    // the first of the sampled rows that is below title and header
	heading   []byte // nil without a header
	unitsLine int64  // right below the header
	// lone says that the column was taken for being the only one.
	lone bool
	// noProse says that a cell with spaces or words is a remark.
	noProse  bool
	warnings []message.Message
}

func firstRows(rows *table.Reader) (first []table.Row, err error) {
	for len(first) < sampleRows {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		kept := table.Row{Line: row.Line}
		for _, cell := range row.Cells {
			kept.Cells = append(kept.Cells, bytes.Clone(cell))
		}
		first = append(first, kept)
	}
	return first, nil
}

func findLayout(rows []table.Row, column string) (at layout, err error) {
	switch header := findHeader(rows, column); {
	case header >= 0:
		at, err = underHeader(rows, header, column)
	case column != "" && columnNumber(column) == 0:
		err = message.New("codes:unknown_column", "line %d has no column %q; give --column a heading from that line, or a number from 1", rows[0].Line, column)
	default:
		at, err = withoutHeader(rows, columnNumber(column))
	}
	at.noProse = column == "" && !usualShape(rows[at.start:], at.column).prose
	return at, err
}

// findHeader gives -1 if there is none. A title such as "Coupons" gives way to
// a header between it and the first code.
func findHeader(rows []table.Row, column string) int {
	header, codes := -1, 0
	for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
		if columns := headedColumns(row, column); len(columns) > 0 {
			header, codes = i, columns[0]
		} else if s := shapeOf(row.Cell(codes)); header >= 0 && s.size > 0 && !s.prose && (s.digit || !s.lower) {
			break
		}
	}
	return header
}

func underHeader(rows []table.Row, header int, column string) (layout, error) {
	row := rows[header]
	columns := headedColumns(row, column)
	if len(columns) > 1 {
		return layout{}, message.New("codes:two_columns", "line %d: both %s in column %d and %s in column %d could hold the codes; give --column the number of one",
			row.Line, table.Quote(row.Cells[columns[0]]), columns[0]+1, table.Quote(row.Cells[columns[1]]), columns[1]+1)
	}
	at := layout{column: columns[0], start: header + 1, heading: row.Cells[columns[0]], unitsLine: row.Line + 1, lone: row.Filled() == 1 && column == ""}
	for i, cell := range row.Cells {
		if i != at.column && column == "" && isAmong(cardParts, string(cell)) {
			at.warnings = append(at.warnings, message.New("codes:card_parts", "winners get %s and not %s; if they need both, join them in one column", table.Quote(at.heading), table.Quote(cell)))
		}
	}
	for _, title := range rows[:header] {
		at.warnings = append(at.warnings, leftOut(title, message.New("codes:above_header", "stands above the header")))
	}
	return at, nil
}

// withoutHeader tells titles and unknown headings from the codes by their shape.
func withoutHeader(rows []table.Row, number int) (layout, error) {
	at, body := layout{column: number - 1, lone: number == 0}, rows[len(rows)/2:]
	if at.lone {
		if isWide := func(row table.Row) bool { return row.Filled() > 1 }; isWide(body[0]) && slices.ContainsFunc(rows[:max(len(rows)/2, 1)], isWide) {
			return layout{}, message.New("codes:no_column", "line %d has several columns, and none is headed \"code\"; choose one with --column", rows[slices.IndexFunc(rows, isWide)].Line)
		}
		at.column = firstFilled(body[0])
	}
	for ; at.start < min(len(rows)-1, maxTitleRows); at.start++ {
		row, below := rows[at.start], rows[max(at.start+1, len(rows)/2):]
		cell, codes := shapeOf(row.Cell(at.column)), usualShape(below, at.column)
		if cell.size > 0 && !cell.standsOutFrom(codes) {
			if !cell.digit && (cell.size != codes.size || cell.lower != codes.lower) {
				at.warnings = append(at.warnings, message.New("codes:maybe_heading", "line %d: %s was taken for a code; if it is a heading, name it with --column", row.Line, table.Quote(row.Cell(at.column))))
			}
			break
		}
		at.warnings = append(at.warnings, leftOut(row, message.New("codes:title", `looks like a title or a heading; if it is a code, put a line "code" above it`)))
	}
	return at, nil
}

// headings are what people write above a column of codes, the surest first.
//
//nolint:misspell // Spanish
var headings = [][]string{
	normalized(`coupon code, voucher code, promo code, promotion code, promotional code, discount code, redemption code,
		redeem code, gift code, gift card code, claim code, offer code, activation code, cdkey,
		券码, 券碼, 兑换码, 兌換碼, 优惠码, 優惠碼, 优惠券码, 優惠券碼, 优惠券代码, 優惠券代碼, 优惠代码, 優惠代碼, 折扣码, 折扣碼,
		兑换券码, 兌換券碼, 核销码, 核銷碼, 激活码, 啟用碼, 礼品码, 禮品碼, 礼包码, 禮包碼, 卡密, 卡券码, 电子券码, 兌換序號, 優惠序號,
		Gutscheincode, Rabattcode, Aktionscode, Einlösecode, code promo, codes promo, code promotionnel, code de réduction,
		code réduction, code coupon, code du coupon, code cadeau, code du bon, código promocional, códigos promocionales,
		código de cupón, código del cupón, código cupón, código de descuento, código descuento, código de canje`),
	normalized(`code, código, 代码, 代碼, 码, 碼, 券号, 券號`),
	normalized(`coupon, voucher, coupon number, voucher number, serial, serial number, 优惠券, 優惠券, 兑换券, 兌換券, 序列号, 序列號,
		编码, 編碼, Gutschein, Gutscheine, Gutscheinnummer, bon, bon de réduction, bon d'achat, cupón, cupones, vale`),
}

// cardParts head the two halves of a gift card, of which a winner gets only one.
var cardParts = normalized(`卡号, 卡號, 密码, 密碼, card number, card no, pin, pin code, password, Kartennummer, numéro de carte, número de tarjeta`)

// totals match the label of a totals row, with or without its number.
var totals = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?( général| general)?|totaux|sum|summe|gesamt(summe)?|insgesamt|anzahl|count|suma)(\s*[:：].*|\s+\(?\d.*)?$` +
	`|^([合总總小共]\s*[计計]|[总總][数數]|共\s*\d)`)

func normalized(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		names = append(names, table.Normalize(name), table.Normalize(name)+"s")
	}
	return names
}

// headedColumns finds the columns of a row that are headed as wanted, or else
// those with its surest heading.
func headedColumns(row table.Row, wanted string) (columns []int) {
	ranks, only := headings, columnNumber(wanted)
	if wanted != "" && only == 0 {
		ranks = [][]string{{table.Normalize(wanted)}}
	}
	for _, names := range ranks {
		for i, cell := range row.Cells {
			if len(cell) > 0 && (only == 0 || only == i+1) && isAmong(names, string(cell)) {
				columns = append(columns, i)
			}
		}
		if len(columns) > 0 {
			break
		}
	}
	return columns
}

// isAmong also looks past a remark or a translation, as in "Code (required)".
func isAmong(names []string, heading string) bool {
	remark := strings.IndexAny(heading, "(（[【/\n")
	return slices.Contains(names, table.Normalize(heading)) || remark > 0 && slices.Contains(names, table.Normalize(heading[:remark]))
}

// columnNumber gives 0 for a name.
func columnNumber(column string) int {
	number, err := strconv.Atoi(column)
	if err != nil {
		return 0
	}
	return max(number, 0)
}

// shape is what a cell is made of. The codes of a list share one, which a title
// or a heading seldom has.
type shape struct {
	size                int // 0 where codes differ in it
	prose, lower, digit bool
}

func shapeOf(cell []byte) shape {
	s := shape{size: len(cell)}
	for _, r := range string(cell) {
		s.prose = s.prose || r == ' ' || r >= utf8.RuneSelf && unicode.IsLetter(r)
		s.lower = s.lower || unicode.IsLower(r)
		s.digit = s.digit || unicode.IsDigit(r)
	}
	return s
}

// usualShape is the shape of most of a column's cells.
func usualShape(rows []table.Row, column int) (usual shape) {
	var prose, lower, digit int
	sizes := map[int]int{}
	count := func(n *int, has bool) {
		if has {
			*n++
		}
	}
	for _, row := range rows {
		s := shapeOf(row.Cell(column))
		count(&prose, s.prose)
		count(&lower, s.lower)
		count(&digit, s.digit)
		if sizes[s.size]++; sizes[s.size] >= 3 && sizes[s.size]*4 >= len(rows)*3 {
			usual.size = s.size
		}
	}
	usual.prose, usual.lower, usual.digit = prose*2 > len(rows), lower*2 > len(rows), digit*2 > len(rows)
	return usual
}

// standsOutFrom says that a cell above the codes is surely none of them.
func (s shape) standsOutFrom(codes shape) bool {
	otherSize, word := codes.size > 0 && s.size != codes.size, !s.digit
	return s.prose && (!codes.prose || word && codes.digit) ||
		s.lower && !codes.lower && (word || otherSize) ||
		word && otherSize
}
