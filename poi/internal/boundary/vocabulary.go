package boundary

import (
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/table"
)

// The properties that give a district's id and name, best first, and of one
// publisher's levels the finest first. They are compared after table.Normalize.
const (
	idProperties = "district_id adcode district_code 行政区划代码 行政区划码 行政区代码 区划代码 区划码 区县代码 县代码 行政區代碼 " +
		"gid_5 gid_4 gid_3 gid_2 gid_1 gid_0 id_4 id_3 id_2 id_1 id_0 " + // GADM
		"adm4_pcode adm3_pcode adm2_pcode adm1_pcode adm0_pcode shapeid " + // OCHA, geoBoundaries
		"adm1_code adm0_a3 geoid geoid20 geoid10 geo_id zcta5ce20 zcta5ce10 " + // Natural Earth, US Census
		"code_iris insee insee_com code_insee com_code codgeo insee_arr insee_dep insee_reg " + // INSEE
		"ags ars rs nuts_id lau_id bfs_nummer gkz statcode " + // BKG and its neighbours
		"cusec cudis cumun natcode cod_ine codigoine cvegeo cd_mun villcode towncode countycode " + // INE, INEGI, IBGE, Taiwan
		"code id 代码 编码 编号 代碼 編碼 編號 pac codigo kennung kennziffer schlüssel nummer identifiant " +
		"osm_id fips gss_code iso_3166_2 iso_a3 iso3 iso_a2 plz postcode zip ref"
	nameProperties = "name district_name 名称 名稱 区县名称 行政区名称 行政區名稱 " +
		"name_5 name_4 name_3 name_2 name_1 name_0 " +
		"adm4_name adm4_en adm4_fr adm4_es adm4_zh adm3_name adm3_en adm3_fr adm3_es adm3_zh " +
		"adm2_name adm2_en adm2_fr adm2_es adm2_zh adm1_name adm1_en adm1_fr adm1_es adm1_zh adm0_name adm0_en shapename " +
		"name20 name10 namelsad namelsad20 namelsad10 nom_iris nom nom_com nom_commune com_name libgeo libelle nom_dep nom_reg " +
		"gen nuts_name lau_name statnaam nombre nameunit nmun nomgeo nm_mun villname townname countyname nome naam " +
		"bezeichnung title district 区县 县 区 地名 stadtteil ortsteil gemeinde bezirk commune barrio distrito municipio " +
		"name_en name_zh name_de name_fr name_es admin label"
	// lastIDs mostly count the features, and so change with each export.
	lastIDs   = featureID + " gid objectid fid ogc_fid cartodb_id"
	lastNames = "country"

	// featureID stands for the feature's own id.
	featureID = "feature.id"
	unranked  = -1
)

// Other keys are told by a pattern, such as ONS's LAD24CD and LAD24NM.
var (
	idPattern   = regexp.MustCompile(`(?i:\d\dcd|code|[_ :.-](id|cd|nr|no)|代码|编码|编号|代碼)$|[a-z]I[dD]$|^(?i:code?|codigo|cd|id)[_ ]`)
	namePattern = regexp.MustCompile(`(?i:\d\dnm|name|naam|[_ ](nm|nom)|名称|名稱|名)$|^(?i:name|nom|nombre|nome|nm)[_ :]`)
)

// vocabulary ranks keys: the listed ones, then those that match the pattern, then the last resorts.
type vocabulary struct {
	first, last []string
	pattern     *regexp.Regexp
}

func newVocabulary(first string, pattern *regexp.Regexp, last string) vocabulary {
	return vocabulary{normalized(first), normalized(last), pattern}
}

func normalized(words string) (list []string) {
	for word := range strings.FieldsSeq(words) {
		list = append(list, table.Normalize(word))
	}
	return list
}

func (v vocabulary) rank(key string) int {
	word := table.Normalize(key)
	if i := slices.Index(v.first, word); i >= 0 {
		return i
	}
	if i := slices.Index(v.last, word); i >= 0 {
		return len(v.first) + 1 + i
	}
	if v.pattern.MatchString(key) {
		return len(v.first)
	}
	return unranked
}

func (v vocabulary) isLast(rank int) bool { return rank > len(v.first) }
