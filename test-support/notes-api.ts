/** An OpenAPI document for an API at `origin`. */
export const notesApi = (origin: string): string => `openapi: 3.0.3
info: { title: Notes API, version: "1" }
servers:
  - url: "${origin}/{version}"
    variables: { version: { default: v1 } }
security: [{ apiKey: [] }]
paths:
  /notes:
    get:
      operationId: listNotes
      summary: List the notes
      security: []
      parameters:
        - { name: tags, in: query, explode: false, schema: { type: array, items: { type: string } } }
        - { name: "page[size]", in: query, schema: { type: integer } }
  /notes/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    put:
      summary: Replace a note
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/Note" } } }
      responses:
        "200": { content: { application/json: { schema: { $ref: "#/components/schemas/Note" } } } }
    post:
      operationId: attach
      requestBody: { content: { multipart/form-data: {} } }
components:
  securitySchemes:
    apiKey: { type: apiKey, in: header, name: X-Key }
  parameters:
    Id: { name: id, in: path, description: The note, schema: { type: string } }
  schemas:
    Note:
      type: object
      required: [text, created]
      properties:
        id: { type: string }
        created: { type: string, readOnly: true }
        text: { type: string, nullable: true }
        replies: { type: array, items: { $ref: "#/components/schemas/Note" } }
        author: { $ref: "${origin}/people.json#/Person" }
`;
