package main

import (
	"fmt"
	"math/rand/v2"
)

// Each of these takes a million rows from a delimited file, through one component, to a delimited file.

var notes = dataset{file: "notes.csv", header: "id;code;words;qty;json;xml\n", rows: 1_000_000, row: func(r *rand.Rand, i int) string {
	return fmt.Sprintf(`%d;%03d-%s;%s,%s;%d;{"n":%[6]d,"w":"%[4]s"};<r><n>%[6]d</n><w>%[4]s</w></r>`+"\n",
		i, i/20%1000, string(rune('A'+i/20_000%26)), word(r, 6), word(r, 6), r.IntN(100))
}}

func readNotes(name string) string {
	return input(name, notes.file, "id:Integer code:String words:String qty:Integer json:String xml:String")
}

func addComponentWorkload(kind, job string) {
	workloads = append(workloads, workload{name: "component-" + kind, inputs: []dataset{notes}, job: job})
}

func init() {
	through := func(kind, settings string, body ...string) string {
		return readNotes("in") + component(kind, "work", settings, body...) + output() + link("row1", "in", "work") + link("row2", "work", "output")
	}
	pair := schema("id:Integer n:Integer w:String")
	for _, c := range [][3]string{
		{"tFilterRow", `CONDITIONS { INPUT_COLUMN: "qty", OPERATOR: ">=", RVALUE: "50" }`},
		{"tFilterColumns", "", schema("id:Integer words:String")},
		{"tReplace", `SUBSTITUTIONS { INPUT_COLUMN: "words", SEARCH_PATTERN: "\"a\"", REPLACE_STRING: "\"aa\"", WHOLE_WORD: "false" }`},
		{"tConvertType", `AUTOCAST: "true"`, schema("id:String qty:Double")},
		{"tNormalize", `NORMALIZE_COLUMN: "words"`},
		{"tSampleRow", `RANGE: "\"1..500000\""`},
		{"tReplicate"},
		{"tUnite"},
		{"tFlowMeter"},
		{"tMemorizeRows", `ROW_COUNT: "2", SPECIFY_COLS { SCHEMA_COLUMN: "code", MEMORIZE_IT: "true" }`},
		{"tSchemaComplianceCheck", `CUSTOMER: "true", CHECKCOLS { SCHEMA_COLUMN: "qty", SELECTED_TYPE: "Integer" }`},
		{"tSplitRow", `COL_MAPPING { id: "row1.id", w: "row1.code", id: "row1.id", w: "row1.words" }`, schema("id:Integer w:String")},
		{"tJavaFlex", `CODE_START: "int total = 0;", CODE_MAIN: "total += row1.qty; row2.n = total; row2.w = row1.code;"`, pair},
		{"tAggregateSortedRow", `GROUPBYS { OUTPUT_COLUMN: "code" }, OPERATIONS { OUTPUT_COLUMN: "qty", FUNCTION: "sum" }`, schema("code:String qty:Integer")},
		{"tDenormalize", `DENORMALIZE_COLUMNS { INPUT_COLUMN: "words" }`},
		{"tExtractDelimitedFields", `FIELD: "code", FIELDSEPARATOR: "\"-\""`, pair},
		{"tExtractRegexFields", `FIELD: "code", REGEX: "\"([0-9]+)-([A-Z]+)\""`, pair},
		{"tExtractPositionalFields", `FIELD: "code", PATTERN: "\"3,*\""`, pair},
		{"tExtractJSONFields", `JSONFIELD: "json", JSON_LOOP_QUERY: "\"$\"", MAPPING_4_JSONPATH { SCHEMA_COLUMN: "n", QUERY: "\"n\"", SCHEMA_COLUMN: "w", QUERY: "\"w\"" }`, pair},
		{"tExtractXMLField", `XMLFIELD: "xml", LOOP_QUERY: "\"/r\"", MAPPING { SCHEMA_COLUMN: "n", QUERY: "\"n\"", SCHEMA_COLUMN: "w", QUERY: "\"w\"" }`, pair},
		{"tWriteJSONField", `JSONFIELD: "json", ROOT { PATH: "/r", COLUMN: "" }, LOOP { PATH: "/r/w", COLUMN: "words" }`, schema("json:String")},
	} {
		addComponentWorkload(c[0], through(c[0], c[1], c[2]))
	}
	addComponentWorkload("tJoin", through("tJoin", `JOIN_KEY { INPUT_COLUMN: "id", LOOKUP_COLUMN: "id" }, USE_LOOKUP_COLS: "true",
		LOOKUP_COLS { OUTPUT_COLUMN: "w", LOOKUP_COLUMN: "words" }`, schema("id:Integer w:String"))+readNotes("again")+link("row3", "again", "work"))

	for _, c := range [][3]string{
		{"tFileInputFullRow", `FILENAME: "\"notes.csv\""`},
		{"tFileInputPositional", `FILENAME: "\"notes.csv\"", PATTERN: "\"5,10,*\""`, schema("a:String b:String c:String")},
		{"tFileInputRegex", `FILENAME: "\"notes.csv\"", HEADER: "1", REGEX: "\"^([0-9]+);([0-9]+)-([A-Z])\""`, pair},
		{"tRowGenerator", fmt.Sprintf(`NB_ROWS: "%d", VALUES { SCHEMA_COLUMN: "w", ARRAY: "TalendString.getAsciiRandomString(8)" }`, notes.rows), schema("w:String")},
	} {
		addComponentWorkload(c[0], component(c[0], "in", c[1], c[2])+output()+link("row1", "in", "output"))
	}
	for _, c := range [][2]string{
		{"tFileOutputPositional", `FORMATS { SIZE: "8", SIZE: "6", SIZE: "20", SIZE: "3", SIZE: "30", SIZE: "40" }`},
		{"tPivotToColumnsDelimited", `PIVOT_COLUMN: "qty", AGGREGATION_COLUMN: "id", GROUPBYS { INPUT_COLUMN: "code" }`},
	} {
		addComponentWorkload(c[0], readNotes("in")+component(c[0], "output", `FILENAME: "\"out\"", `+c[1])+link("row1", "in", "output"))
	}
	addComponentWorkload("tLogRow", through("tLogRow", ""))
	readBack := func(writer, writing, reader, reading string) string {
		return readNotes("in") + component(writer, "keep", writing) + link("row1", "in", "keep") +
			component(reader, "again", reading, schema("id:Integer code:String words:String qty:Integer json:String xml:String")) +
			output() + link("row2", "again", "output") + `addConnection { TYPE: "SUBJOB_OK", NAME: "then", SOURCE: "in", TARGET: "again" }`
	}
	addComponentWorkload("tHashOutput", readBack("tHashOutput", "", "tHashInput", `LIST: "keep"`))
	addComponentWorkload("tBufferOutput", readBack("tBufferOutput", "", "tBufferInput", ""))
	addComponentWorkload("tSQLiteOutput", readBack("tSQLiteOutput", `DBNAME: "\"notes.db\"", TABLE: "\"notes\"", TABLE_ACTION: "DROP_IF_EXISTS_AND_CREATE"`,
		"tSQLiteInput", `DBNAME: "\"notes.db\"", QUERY: "\"SELECT * FROM notes\""`))
}
