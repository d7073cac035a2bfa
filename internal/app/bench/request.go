package bench

import (
	"strconv"

	"github.com/redrain/redrain/geo"
)

// Requests are appended to a buffer that their connection reuses.

func (s *site) appendGet(b []byte, path, bearer string) []byte {
	b = appendAll(b, "GET ", s.basePath, path)
	return append(s.appendHeaders(b, bearer), "\r\n"...)
}

// appendGetAt asks a route about a position. The etag may be empty.
func (s *site) appendGetAt(b []byte, path string, at geo.Point, etag string) []byte {
	b = appendPosition(appendAll(b, "GET ", s.basePath, path, "?"), at)
	b = s.appendHeaders(b, "")
	if etag != "" {
		b = appendAll(b, "If-None-Match: ", etag, "\r\n")
	}
	return append(b, "\r\n"...)
}

func (s *site) appendPost(b []byte, path, bearer, key string, body []byte) []byte {
	b = s.appendHeaders(appendAll(b, "POST ", s.basePath, path), bearer)
	if key != "" {
		b = appendAll(b, "Idempotency-Key: ", key, "\r\n")
	}
	b = appendAll(b, "Content-Type: application/json\r\nContent-Length: ", strconv.Itoa(len(body)), "\r\n\r\n")
	return append(b, body...)
}

// appendHeaders ends the request line, and leaves the headers open.
func (s *site) appendHeaders(b []byte, bearer string) []byte {
	b = appendAll(b, " HTTP/1.1\r\nHost: ", s.host, "\r\nUser-Agent: redrain-bench\r\n")
	if bearer != "" {
		b = appendAll(b, "Authorization: Bearer ", bearer, "\r\n")
	}
	return b
}

func appendPosition(b []byte, at geo.Point) []byte {
	b = appendDegrees(append(b, "lat="...), at.Lat)
	return appendDegrees(append(b, "&lng="...), at.Lng)
}

func appendDrawBody(b []byte, p packet, at geo.Point) []byte {
	b = appendDegrees(appendAll(b, p.bodyStart, `,"lat":`), at.Lat)
	b = appendDegrees(append(b, `,"lng":`...), at.Lng)
	return append(b, '}')
}

func appendDegrees(b []byte, degrees float64) []byte {
	return strconv.AppendFloat(b, degrees, 'f', 7, 64)
}

func appendAll(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(b, text...)
	}
	return b
}
