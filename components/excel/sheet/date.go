package sheet

import (
	"math"
	"strconv"
)

// DayMillis is the length of a day.
const DayMillis = 86_400_000

// Epoch is the serial number of 1 January 1970 in a workbook.
type Epoch int64

// The two date systems.
const (
	From1900 Epoch = 25569
	From1904 Epoch = 24107
)

// Excel takes 1900 for a leap year, so the days before 1 March 1900 are one off.
const march1900 = 61

const lastSerial = 2958465 // 31 December 9999

// Wall returns the time that a serial number shows, as milliseconds since 1970 on a clock without zones.
func (e Epoch) Wall(serial float64) (millis int64, ok bool) {
	if !(serial >= 0 && serial < lastSerial+1) {
		return 0, false
	}
	days, fraction := math.Modf(serial)
	if e == From1900 && days < march1900 {
		days++
	}
	return (int64(days)-int64(e))*DayMillis + int64(fraction*DayMillis+0.5), true
}

// Serial is the reverse of Wall.
func (e Epoch) Serial(wall int64) (serial float64, ok bool) {
	since := wall + int64(e)*DayMillis
	if e == From1900 && since < march1900*DayMillis {
		since -= DayMillis
	}
	return float64(since/DayMillis) + float64(since%DayMillis)/DayMillis, since >= 0 && since/DayMillis <= lastSerial
}

// Rebase converts the text of a serial number that counts from 1900.
func (e Epoch) Rebase(serial string) string {
	if e == From1900 {
		return serial
	}
	days, _ := strconv.ParseFloat(serial, 64)
	return strconv.FormatFloat(days-float64(From1900-e), 'f', -1, 64)
}
