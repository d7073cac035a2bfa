package table

import "bytes"

// closingQuote finds the first quotation mark that is not doubled, or gives -1.
func (p *csvParser) closingQuote(data []byte, from int) int {
	for from < len(data) {
		i := bytes.IndexByte(data[from:], p.quote)
		if i < 0 {
			break
		}
		if from += i; from+1 == len(data) || data[from+1] != p.quote {
			return from
		}
		from += 2
	}
	return -1
}

func (p *csvParser) unquote(inside []byte) []byte {
	start := len(p.unescaped)
	for i := 0; i < len(inside); i++ {
		c := inside[i]
		p.unescaped = append(p.unescaped, c)
		if c == p.quote {
			i++
		} else if c == '\r' || c == '\n' && (i == 0 || inside[i-1] != '\r') {
			p.lines++
		}
	}
	return p.unescaped[start:]
}

// looseCell reads a quoted cell whose inner marks follow a backslash, or come in
// pairs that nobody doubled. It gives up rather than swallow another quoted cell.
func (p *csvParser) looseCell(line []byte, open int) (cell []byte, size int, ok bool) {
	start, bare := len(p.unescaped), 0
	for i := open + 1; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) && (line[i+1] == p.quote || line[i+1] == '\\') {
			i++
		} else if line[i] == p.quote {
			if size = p.skipSpaces(line, i+1); bare%2 == 0 && (size == len(line) || line[size] == p.separator) {
				return p.unescaped[start:], size, true
			}
			if bare++; bytes.HasSuffix(bytes.TrimRight(line[:i], " "), []byte{p.separator}) {
				break
			}
		}
		p.unescaped = append(p.unescaped, line[i])
	}
	return nil, 0, false
}

// unwrap takes the text out of ="00123", with which exports stop Excel from reading a number.
func unwrap(cell []byte) []byte {
	if len(cell) >= 3 && cell[0] == '=' && cell[1] == '"' && bytes.IndexByte(cell[2:], '"') == len(cell)-3 {
		return trim(cell[2 : len(cell)-1])
	}
	return cell
}
