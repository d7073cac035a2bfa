package workbook

import (
	"cmp"
	"errors"
	"path"
	"strings"
)

// contents says which parts hold what is read. Their names are as partName gives them.
type contents struct {
	sheets                []Sheet
	sheetParts            []string // in the order of sheets
	styles, sharedStrings string
}

func readContents(a *archive) (c contents, err error) {
	var main string
	err = readRelationships(a, "", func(r relationship) {
		if r.kind == "officeDocument" && main == "" {
			main = r.part
		}
	})
	if err != nil {
		return c, err
	}
	var ids []string
	if c.sheets, ids, err = readSheetList(a, main); err != nil {
		return c, err
	}
	parts := map[string]string{} // only of sheets, by id
	for _, id := range ids {
		parts[id] = ""
	}
	err = readRelationships(a, main, func(r relationship) {
		if _, isSheet := parts[r.id]; isSheet {
			parts[r.id] = r.part
		} else if r.kind == "styles" {
			c.styles = r.part
		} else if r.kind == "sharedStrings" {
			c.sharedStrings = r.part
		}
	})
	for _, id := range ids {
		c.sheetParts = append(c.sheetParts, parts[id])
	}
	// Some writers leave these two out of the relationships.
	c.styles, c.sharedStrings = cmp.Or(c.styles, "xl/styles.xml"), cmp.Or(c.sharedStrings, "xl/sharedstrings.xml")
	return c, err
}

// relationship leads from one part to another.
type relationship struct{ id, kind, part string }

// readRelationships visits those of a part, or with "" of the archive, that lead to a part which exists.
func readRelationships(a *archive, source string, visit func(relationship)) error {
	folder, file := path.Split(source)
	if len(folder) > maxNameBytes { // it is copied for each relationship
		return damaged(errors.New("the name of a folder is too long"))
	}
	return a.scan(folder+"_rels/"+file+".rels", maxPartBytes, func(s *scanner) {
		for s.nextChild(1) {
			target := strings.ReplaceAll(s.attribute("Target"), `\`, "/")
			if target == "" {
				continue
			}
			if !path.IsAbs(target) {
				target = folder + target
			}
			if part := partName(path.Clean(target)); a.has(part) {
				visit(relationship{id: s.attribute("Id"), kind: path.Base(s.attribute("Type")), part: part})
			}
		}
	})
}

// readSheetList also returns the id of each sheet's relationship.
func readSheetList(a *archive, main string) (sheets []Sheet, ids []string, err error) {
	err = a.scan(main, maxPartBytes, func(s *scanner) {
		for s.nextChild(1) {
			for isList := s.is("sheets"); isList && s.nextChild(2); {
				if !s.is("sheet") {
					continue
				}
				name, state, id := s.attribute("name"), s.attribute("state"), s.attribute("id")
				switch {
				case len(sheets) == maxSheets:
					s.fail(tooMany(maxSheets, "sheets"))
				case name == "" || max(len(name), len(id)) > maxNameBytes:
					s.damage(errors.New("a sheet's name is missing, or longer than Excel allows"))
				}
				sheets, ids = append(sheets, Sheet{Name: name, Hidden: state != "" && state != "visible"}), append(ids, id)
			}
		}
	})
	if err == nil && len(sheets) == 0 {
		err = errNoSheets
	}
	return sheets, ids, err
}
