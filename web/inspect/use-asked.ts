import { useQuery } from "@tanstack/react-query";
import { queryClient, request } from "../graphql/client.ts";
import { ComponentOutputDocument } from "../graphql/generated.ts";
import { type OpenJob, useOpenJob } from "../workspace/open-job.tsx";
import { useComponentOutput } from "./use-inspection.ts";

type Subject = OpenJob["target"] & { componentId: string };

interface Asked<Answer> {
  answer: Answer | undefined;
  error: Error | null;
  isBusy: boolean;
  /** Whether the component's SQL has changed since the answer. */
  isStale: boolean;
  ask: () => void;
  cancel: () => void;
  forget: () => void;
}

/** Queries cost money in a warehouse, so these run only when asked. Their answers are kept for a while. */
export function useAsked<Answer>(
  question: string,
  componentId: string,
  read: (subject: Subject, signal: AbortSignal) => Promise<Answer>,
): Asked<Answer> {
  const { room, target } = useOpenJob();
  const output = useComponentOutput(componentId);
  const subject = { ...target, componentId };
  const queryKey = ["asked", subject, question];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: async ({ signal }) => {
      await room.flush();
      const [answer, { job }] = await Promise.all([
        read(subject, signal),
        request(ComponentOutputDocument, subject, signal),
      ]);
      return { answer, sql: job.inspection.component?.sql };
    },
    enabled: false,
  });
  return {
    answer: data?.answer,
    error,
    isBusy: isFetching,
    isStale: Boolean(data) && output.isSuccess && output.data?.sql !== data?.sql,
    ask: () => void refetch(),
    cancel: () => void queryClient.cancelQueries({ queryKey }),
    forget: () => void queryClient.resetQueries({ queryKey }),
  };
}
