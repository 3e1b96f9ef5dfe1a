package timezone

import "fmt"

// LongName finds English names by abbreviation and offset in minutes, since
// abbreviations are not unique.
func LongName(abbreviation string, minutes int) string {
	return map[string]string{
		"UTC 0": "Coordinated Universal Time", "GMT 0": "Greenwich Mean Time", "BST 60": "British Summer Time",
		"AST -240": "Atlantic Standard Time", "ADT -180": "Atlantic Daylight Time",
		"EST -300": "Eastern Standard Time", "EDT -240": "Eastern Daylight Time",
		"CST -360": "Central Standard Time", "CDT -300": "Central Daylight Time",
		"MST -420": "Mountain Standard Time", "MDT -360": "Mountain Daylight Time",
		"PST -480": "Pacific Standard Time", "PDT -420": "Pacific Daylight Time",
		"AKST -540": "Alaska Standard Time", "AKDT -480": "Alaska Daylight Time", "HST -600": "Hawaii-Aleutian Standard Time",
		"WET 0": "Western European Standard Time", "WEST 60": "Western European Summer Time",
		"CET 60": "Central European Standard Time", "CEST 120": "Central European Summer Time",
		"EET 120": "Eastern European Standard Time", "EEST 180": "Eastern European Summer Time",
		"MSK 180": "Moscow Standard Time", "IST 330": "India Standard Time", "CST 480": "China Standard Time",
		"HKT 480": "Hong Kong Standard Time", "JST 540": "Japan Standard Time", "KST 540": "Korean Standard Time",
		"AEST 600": "Australian Eastern Standard Time", "AEDT 660": "Australian Eastern Daylight Time",
		"NZST 720": "New Zealand Standard Time", "NZDT 780": "New Zealand Daylight Time",
	}[fmt.Sprint(abbreviation, " ", minutes)]
}
