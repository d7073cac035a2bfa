package table

const sampleRows = 50

// findSeparator picks the one under which most rows are as wide as the first.
// The comma loses a tie, since it also stands in numbers and addresses.
func findSeparator(start []byte) byte {
	best, bestRows := byte(','), 0
	for _, separator := range []byte{'\t', ';', ','} {
		if rows := evenRows(start, separator); rows > bestRows {
			best, bestRows = separator, rows
		}
	}
	return best
}

// evenRows counts the rows that are as wide as the first, if that one is split at all.
func evenRows(data []byte, separator byte) (even int) {
	parser, width := csvParser{separator: separator}, 0
	for rows := 0; rows < sampleRows; {
		advance, _, err := parser.split(data, true)
		if err != nil || advance == 0 {
			break
		}
		if data = data[advance:]; isBlank(parser.cells) {
			continue
		}
		if rows++; rows == 1 {
			width = len(parser.cells)
		}
		if width > 1 && len(parser.cells) == width {
			even++
		}
	}
	return even
}
