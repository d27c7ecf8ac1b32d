max_grades: 10000
