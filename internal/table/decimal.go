package table

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortDecimal reads what nearly all coordinates look like, such as -31.230416.
// It divides one exact number by another, and so rounds as strconv does.
func shortDecimal(cell []byte) (value float64, ok bool) {
	sign := 1.0
	if len(cell) > 0 && cell[0] == '-' {
		sign, cell = -1, cell[1:]
	}
	whole, digits, decimals := int64(0), len(cell), 0
	for i, c := range cell {
		switch {
		case c-'0' <= 9:
			whole = 10*whole + int64(c-'0')
		case c == '.' && digits == len(cell):
			digits, decimals = len(cell)-1, len(cell)-1-i
		default:
			return 0, false
		}
	}
	if digits == 0 || digits > exactDigits {
		return 0, false
	}
	return sign * float64(whole) / powersOfTen[decimals], true
}
