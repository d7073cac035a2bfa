package codefile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/table"
)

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
