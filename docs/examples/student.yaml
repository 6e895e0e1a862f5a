_type: pydantic
schema:
  title: Student
  type: object
  properties:
    name: {type: string}
    age: {type: integer, minimum: 0}
    courses: {type: array, items: {type: string}}
  required: [name, age, courses]
