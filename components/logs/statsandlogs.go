package logs

import (
	"cmp"
	"strconv"

	"github.com/jobscript/jobscript/grammar"
	"github.com/jobscript/jobscript/interp/component"
)

// statsAndLogs is the job setting that adds catchers, with outputs to files, tables and the console.
var statsAndLogs = &component.Implied{
	Section: "statAndLogsSettings",
	Switch:  "STATANDLOG_USE_PROJECT_SETTINGS",
	Flags: []string{
		"ON_STATCATCHER_FLAG", "ON_LOGCATCHER_FLAG", "ON_METERCATCHER_FLAG", "ON_CONSOLE_FLAG", "ON_FILES_FLAG", "ON_DATABASE_FLAG",
		"CATCH_RUNTIME_ERRORS", "CATCH_USER_ERRORS", "CATCH_USER_WARNING", "CATCH_REALTIME_STATS",
	},
	Expand: func(e *component.Expansion) {
		if !e.IsOn("ON_CONSOLE_FLAG") && !e.IsOn("ON_FILES_FLAG") && !e.IsOn("ON_DATABASE_FLAG") {
			return
		}
		if e.IsOn("ON_LOGCATCHER_FLAG") {
			catches := func(setting, parameter string) *grammar.Node {
				return e.Set(setting, strconv.FormatBool(!e.Has(parameter) || e.IsOn(parameter)))
			}
			e.Add("tLogCatcher", "talendLogs_LOGS",
				catches("CATCH_JAVA_EXCEPTION", "CATCH_RUNTIME_ERRORS"), catches("CATCH_TDIE", "CATCH_USER_ERRORS"), catches("CATCH_TWARN", "CATCH_USER_WARNING"))
			addOutputs(e, "talendLogs", "FILENAME_LOGS", `"logs_file.txt"`, "TABLE_LOGS")
		}
		if e.IsOn("ON_STATCATCHER_FLAG") {
			e.Add("tStatCatcher", "talendStats_STATS")
			addOutputs(e, "talendStats", "FILENAME_STATS", `"stats_file.txt"`, "TABLE_STATS")
			e.TimeEverything = e.IsOn("CATCH_REALTIME_STATS")
		}
		if e.IsOn("ON_METERCATCHER_FLAG") {
			e.Add("tFlowMeterCatcher", "talendMeter_METTER")
			addOutputs(e, "talendMeter", "FILENAME_METTER", `"meter_file.txt"`, "TABLE_METER")
		}
	},
}

func addOutputs(e *component.Expansion, name, file, defaultFile, table string) {
	if e.IsOn("ON_FILES_FLAG") {
		path := "(" + cmp.Or(e.Get("FILE_PATH"), `"."`) + `) + "/" + (` + cmp.Or(e.Get(file), defaultFile) + ")"
		e.Add("tFileOutputDelimited", name+"_FILE", e.Set("FILENAME", path), e.Set("APPEND", "true"), e.Encoding("ENCODING"))
	}
	if e.IsOn("ON_DATABASE_FLAG") {
		settings := append(e.Connection("", "Output"), grammar.NewEntry("TABLE", e.Text(table)), e.Set("TABLE_ACTION", "CREATE_IF_NOT_EXISTS"))
		e.Add(e.Database("", "Output"), name+"_DB", settings...)
	}
	if e.IsOn("ON_CONSOLE_FLAG") {
		e.Add("tLogRow", name+"_CONSOLE")
	}
	e.Start()
}
