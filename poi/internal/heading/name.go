package heading

import "regexp"

var (
	someName = regexp.MustCompile(`(?i)name$|^(?:name|nom|nombre)(?:\PL|$)|名称$|名稱$`)
	// These have names too, but are not the place.
	otherThing = regexp.MustCompile(`(?i)city|town|county|state|province|region|country|district|area|street|road|contact|owner|manager|user|` +
		`first|last|sur|full|file|type|categor|stadt|^orts?|stra(?:ss|ß)e|kreis|land|vor|nach|commune|ville|voie|rue|région|d[eé]partement|` +
		`calle|v[ií]a|municip|provincia|ciudad|barrio|distrito|[省市区區县縣镇鎮乡鄉街路人类類]`)
)

// NamesSomething reports whether a heading such as "School Name" or "医院名称" may
// name the places, though its kind of place is not in the vocabulary.
func NamesSomething(text string) bool {
	return len(text) <= maxHeadingBytes && someName.MatchString(text) && !otherThing.MatchString(text)
}
