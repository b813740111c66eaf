package acc

// modelClass gives the class that a model races in, which the protocol leaves out.
func modelClass(model int) string {
	switch {
	case model == 9, model == 28:
		return "Cup"
	case model == 18, model == 29:
		return "Super Trofeo"
	case model == 26:
		return "Challenge"
	case model == 27:
		return "TCX"
	case model < 50:
		return "GT3"
	case model < 80:
		return "GT4"
	case model < 100:
		return "GT2"
	}
	return ""
}

// modelNames is never written. A newer model has no name, and a class from its range.
var modelNames = map[int]string{
	0: "Porsche 991 GT3 R", 1: "Mercedes-AMG GT3", 2: "Ferrari 488 GT3", 3: "Audi R8 LMS",
	4: "Lamborghini Huracán GT3", 5: "McLaren 650S GT3", 6: "Nissan GT-R Nismo GT3", 7: "BMW M6 GT3",
	8: "Bentley Continental GT3", 9: "Porsche 991 II GT3 Cup", 10: "Nissan GT-R Nismo GT3",
	11: "Bentley Continental GT3", 12: "Aston Martin V12 Vantage GT3", 13: "Reiter R-EX GT3", 14: "Jaguar G3",
	15: "Lexus RC F GT3", 16: "Lamborghini Huracán GT3 Evo", 17: "Honda NSX GT3",
	18: "Lamborghini Huracán Super Trofeo", 19: "Audi R8 LMS Evo", 20: "Aston Martin V8 Vantage GT3",
	21: "Honda NSX GT3 Evo", 22: "McLaren 720S GT3", 23: "Porsche 991 II GT3 R", 24: "Ferrari 488 GT3 Evo",
	25: "Mercedes-AMG GT3 Evo", 26: "Ferrari 488 Challenge Evo", 27: "BMW M2 CS Racing", 28: "Porsche 992 GT3 Cup",
	29: "Lamborghini Huracán Super Trofeo Evo2", 30: "BMW M4 GT3", 31: "Audi R8 LMS Evo II", 32: "Ferrari 296 GT3",
	33: "Lamborghini Huracán GT3 Evo2", 34: "Porsche 992 GT3 R", 35: "McLaren 720S GT3 Evo", 36: "Ford Mustang GT3",

	50: "Alpine A110 GT4", 51: "Aston Martin Vantage GT4", 52: "Audi R8 LMS GT4", 53: "BMW M4 GT4",
	55: "Chevrolet Camaro GT4", 56: "Ginetta G55 GT4", 57: "KTM X-Bow GT4", 58: "Maserati MC GT4",
	59: "McLaren 570S GT4", 60: "Mercedes-AMG GT4", 61: "Porsche 718 Cayman GT4",

	80: "Audi R8 LMS GT2", 82: "KTM X-Bow GT2", 83: "Maserati MC20 GT2", 84: "Mercedes-AMG GT2",
	85: "Porsche 911 GT2 RS CS Evo", 86: "Porsche 935",
}
